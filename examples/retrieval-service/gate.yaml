# yaml-language-server: $schema=../../gate.schema.json
name: retrieval-service
task:
  url: http://127.0.0.1:8765/ask
  start: python3 -m uvicorn service:api --port 8765 # gate waits for the port, and ends it after the run
  body: { question: "{{ input }}", plan: "{{ plan }}" }
  output: answer # the path within each event; the pieces are joined
  context: sources
scorers:
  - retrieval: { k: 1 } # is the expected article the first one retrieved?
  - contains
threshold: 100%
dataset:
  - { id: refund, input: "Can I ask for a refund?", plan: free, expected: 30 days, expected_sources: [refunds] }
  - { id: shipping, input: "How many days does shipping take?", plan: pro, expected: 3 to 5, expected_sources: [shipping] }
  - { id: password, input: I forgot my password, plan: pro, expected: sign-in page, expected_sources: [password] }
  - { id: free-support, input: "When will support answer?", plan: free, expected: 2 days, expected_sources: [support-free] }
  - { id: pro-support, input: "When will support answer?", plan: pro, expected: 1 hour, expected_sources: [support-pro] }
