"""A worker that passes each case with the chance in CHANCES, and logs each call to CALLS."""

import json
import os
import random
import sys

chances = json.loads(os.environ["CHANCES"])
rng = random.Random(os.environ["SEED"])
with open(os.environ["CALLS"], "w", buffering=1) as calls:
    for line in sys.stdin:
        good = rng.random() < chances[int(json.loads(line)["input"])]
        print(file=calls)
        answer = f"{'Right' if good else 'Wrong [[sim:D]]'}, in wording {rng.getrandbits(32)}."
        print(json.dumps({"output": answer}), flush=True)
