"""What the local judge is, without loading it."""

# Part of the key of cached verdicts and calibrations. Set it to any new value when a change to this package
# can change a result; tests/test_local_version.py compares the results with those recorded for this value.
JUDGE_VERSION = "fa2ac87d6e1611322c4fd7fc68715a34"
MODEL_NAME = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
MODEL_COMMIT = "6f5cf0a2b59cabb106aca4c287eed12e357e90eb"
