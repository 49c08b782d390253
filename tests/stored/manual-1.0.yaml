# The suites, and parts of suites, in the manual of release 1.0.
--- # README.md
dataset: cases.jsonl   # or JSON, YAML, CSV, TSV, xlsx
task: python bot.py    # the input on stdin, the answer on stdout
judge: gpt-6-luna      # any OpenAI-compatible model, or `local`
scorers: [faithfulness, factuality]
threshold: 90%
--- # docs/calibration.md
judge: gpt-6-luna
scorers: [factuality]
dataset:
  - input: How long do refunds take?
    expected: Five days
    output: About a working week.
    label: pass
  - input: Can I pay by cheque?
    expected: "No"
    output: Of course.
    label: fail
--- # docs/judges.md
judge: gpt-6-luna   # OpenAI. Reads OPENAI_API_KEY, and OPENAI_BASE_URL if it is set
--- # docs/judges.md
judge:   # Azure OpenAI
  model: my-deployment
  base_url: https://my-resource.openai.azure.com/openai/v1/
  api_key_env: AZURE_OPENAI_API_KEY
--- # docs/judges.md
judge:   # Anthropic
  model: claude-haiku-5-5
  base_url: https://api.anthropic.com/v1/
  api_key_env: ANTHROPIC_API_KEY
--- # docs/judges.md
judge:   # Gemini
  model: gemini-3.5-flash-lite
  base_url: https://generativelanguage.googleapis.com/v1beta/openai/
  api_key_env: GEMINI_API_KEY
--- # docs/judges.md
judge:   # Ollama. Its context is often 4,096 tokens: raise OLLAMA_CONTEXT_LENGTH for long cases
  model: llama3.1
  base_url: http://localhost:11434/v1
--- # docs/judges.md
judge:   # vLLM or llama.cpp
  model: my-model
  base_url: http://localhost:8000/v1
--- # docs/judges.md
judge:
  - gpt-6-luna
  - {model: claude-haiku-5-5, base_url: "https://api.anthropic.com/v1/", api_key_env: ANTHROPIC_API_KEY}
  - local
--- # docs/judges.md
max_cost: 2.50
judge: {model: my-model, base_url: "http://localhost:8000/v1", price: {input: 0.2, output: 0.8}}
--- # docs/local-judge.md
judge: local
scorers: [faithfulness, factuality]
--- # docs/scorers.md
scorers:
  - faithfulness
  - contains: "30 days"        # short for {value: "30 days"}
  - rubric:
      criteria: Apologises once, and offers a next step.
      name: tone
      min_score: 1
      tags: [complaints]
--- # docs/scorers.md
scorers:
  - factuality: {scores: {A: 0.5}}   # accept a partial answer
--- # docs/scorers.md
scorers:
  - faithfulness: {instructions: Prices must match to the cent.}
--- # docs/scorers.md
scorers:
  - relevancy
  - rubric:
      criteria: [Names the plan that applies., Uses no jargon.]
      levels: {5: both, 3: one of them, 1: neither}
--- # docs/scorers.md
scorers:
  - geval:
      criteria: A newcomer could follow the explanation.
      judge: {model: gpt-6-luna, params: {reasoning_effort: none}}
--- # docs/scorers.md
scorers:
  - pairwise: {criteria: Shorter is better when both are correct.}
--- # docs/scorers.md
scorers:
  - exact: {ignore_case: true}
  - contains: [refund, "30 days"]
  - not_contains: "As an AI"
  - regex: 'ORD-\d{6}'
--- # docs/scorers.md
scorers:
  - levenshtein: 0.9           # short for {min_score: 0.9}
  - rouge: {variant: rouge2}   # rougeL by default
  - bleu
--- # docs/scorers.md
scorers:
  - json_schema: {schema: {type: object, required: [team, urgent]}}
--- # docs/scorers.md
scorers:
  - latency: {max_seconds: 2}   # 10 by default
--- # docs/scorers.md
dataset:
  - input: Refund order 12
    expected_tools: [find_order, {name: refund, arguments: {order: 12}}]
scorers:
  - tool_calls: {ordered: true, allow_extra: false}   # by default, any order and other calls are fine
--- # docs/scorers.md
scorers:
  - python: checks:is_brief
  - command: {command: node lint.mjs, protocol: jsonl, min_score: 0.8}
--- # docs/suite.md
name: support-bot
dataset: cases.jsonl
task: python bot.py
judge: gpt-6-luna
scorers: [faithfulness, factuality]
threshold: 90%
thresholds: { billing: 95% }
--- # docs/suite.md
dataset:
  - id: refund
    input: How long do I have to ask for a refund?
    expected: [30 days, thirty days]
    tags: [billing]
    critical: true
    scorers: [not_contains: 90 days]
    locale: en-GB # a field of your own
--- # docs/suite.md
dataset:
  - path: fragen.csv
    columns: { input: Frage, expected: Antwort }
    encoding: cp1252
  - { path: review.xlsx, sheet: March }
--- # docs/suite.md
# yaml-language-server: $schema=gate.schema.json
dataset: cases.jsonl
--- # docs/tasks.md
task:
  command: node bot.mjs
  protocol: jsonl
  timeout: 30
  concurrency: 4
--- # docs/tasks.md
task:
  python: app:answer
  interpreter: .venv/bin/python   # default: `python` on PATH
--- # docs/tasks.md
task:
  url: http://localhost:8000/chat
  headers: {Authorization: "Bearer ${APP_TOKEN}"}
  output: choices.0.message.content
--- # docs/tasks.md
task:
  model: gpt-6-luna
  system: prompts/system.md
  prompt: "Answer from this page: {{ context }}\n\n{{ input }}"
--- # docs/verdict.md
threshold: 90%               # of all cases
thresholds: {billing: 95%}   # of the cases with a tag
max_regressions: 0           # cases that passed in the baseline and fail now
--- # docs/verdict.md
repeats: 3
