# yaml-language-server: $schema=../../gate.schema.json
name: support-bot with a model
dataset: cases.jsonl
task:
  python: model_bot:answer
replay: true # record the bot's model calls, and replay those that have not changed
judge: local
scorers:
  - faithfulness: { context: prompt } # is the answer backed by what the bot gave its model?
  - factuality
threshold: 90%
max_regressions: 0
max_increase: { tokens: 25% }
