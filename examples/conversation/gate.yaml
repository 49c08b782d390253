# yaml-language-server: $schema=../../gate.schema.json
name: conversation
dataset:
  - id: book-a-table
    turns:
      - I'd like to book a table.
      - { input: "On Friday, please.", expected: how many }
      - { input: There are 4 of us., expected: 4 on Friday }
  - id: change-the-day
    turns:
      - { input: A table for 2 on Monday., expected: 2 on Monday }
      - input: Make that Tuesday.
        scorers: [not_contains: Monday]
      - { input: And there will be 3 of us., expected: 3 on Tuesday }
task:
  python: bot:answer
scorers: [contains] # each turn that has an `expected`
threshold: 100%
