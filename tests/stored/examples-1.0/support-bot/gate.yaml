name: support-bot
dataset: cases.jsonl
task:
  command: python3 bot.py
  protocol: jsonl # the bot starts once, and replies with its answer and the passages it retrieved
  concurrency: 1
judge: local
scorers:
  - faithfulness # is the answer backed by those passages?
  - factuality # does it agree with the case's expected answer?
threshold: 90%
