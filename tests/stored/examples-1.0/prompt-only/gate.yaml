name: prompt-only
dataset: cases.yaml
task: # no app: gate calls the model itself
  model: gpt-6-luna
  system: { file: system.md }
  prompt: { file: prompt.md }
judge: gpt-6.1-terra
scorers:
  - contains: "Harbour Lane Bakery" # every reply must be signed
  - factuality
threshold: 80%
