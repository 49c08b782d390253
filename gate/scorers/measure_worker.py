"""Runs slow measures for `measure.py`, a JSON line each way."""

import json
import os
import pickle
import sys
from base64 import b64decode

from gate.errors import Unavailable

if __name__ == "__main__":
    os.nice(10)  # the app is being timed, so it goes first
    for line in sys.stdin:
        scorer, subject = pickle.loads(b64decode(json.loads(line)["work"]))
        try:
            answer = scorer.measure(subject)
        except Unavailable as problem:
            answer = None, str(problem)
        print(json.dumps(answer), flush=True)
