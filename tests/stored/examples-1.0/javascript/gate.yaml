name: javascript
task:
  command: node triage.mjs
  protocol: jsonl
  concurrency: 1
scorers:
  - contains
  - json_schema:
      schema:
        type: object
        required: [queue, urgent]
        properties:
          queue: { enum: [billing, access, bug, general] }
          urgent: { type: boolean }
threshold: 100%
dataset:
  - id: double-charge
    input: You charged my card twice.
    expected: '"queue":"billing","urgent":true'
  - id: locked-out
    input: I am locked out of my account.
    expected: '"queue":"access"'
  - id: blank-page
    input: The editor shows a blank page for everyone on my team.
    expected: '"queue":"bug","urgent":true'
  - id: praise
    input: I like the new icons.
    expected: '"queue":"general","urgent":false'
