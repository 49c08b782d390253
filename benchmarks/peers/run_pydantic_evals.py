"""run_pydantic_evals.py MODEL RUBRIC FUNCTION CONCURRENCY, where a concurrency of 0 is the default."""

import json
import sys
from pathlib import Path

import model_app
from pydantic_evals import Case, Dataset
from pydantic_evals.evaluators import LLMJudge

model, rubric, function, concurrency = sys.argv[1:]
rows = map(json.loads, Path("cases.jsonl").read_text().splitlines())
judge = LLMJudge(rubric=rubric, model=f"openai-chat:{model}", include_input=True)
if int(concurrency):  # tuned: one client for all the verdicts, and no progress bar
    from pydantic_ai.models import infer_model

    judge.model = infer_model(judge.model)
dataset = Dataset(name="app", cases=[Case(inputs=row["input"]) for row in rows], evaluators=[judge])
tuning = {"max_concurrency": int(concurrency), "progress": False} if int(concurrency) else {}
report = dataset.evaluate_sync(getattr(model_app, function), **tuning)
verdicts = ([result.value for result in case.assertions.values()] for case in report.cases)
Path("passed.txt").write_text(str(sum(each == [True] for each in verdicts)))
