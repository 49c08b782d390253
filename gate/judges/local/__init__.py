"""The local judge: a small entailment model on the CPU, and the checks built around it."""
