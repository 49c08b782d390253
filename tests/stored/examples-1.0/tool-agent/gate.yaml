name: tool-agent
dataset: cases.yaml
task:
  python: agent:answer
  concurrency: 1
scorers:
  - tool_calls: { ordered: true } # the trace against each case's expected_tools
  - contains # the answer against each case's expected text
threshold: 100%
