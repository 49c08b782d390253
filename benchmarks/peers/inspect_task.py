"""The work as an Inspect task. Run as a script, it prints how many cases passed in the newest log."""

import asyncio
import json
from pathlib import Path

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.log import list_eval_logs, read_eval_log
from inspect_ai.model import ModelOutput
from inspect_ai.scorer import model_graded_fact, model_graded_qa
from inspect_ai.solver import solver

FAITHFULNESS = (
    "Question: {question}\nContext: {context}\nOutput: {answer}\n\n"
    "Every claim in the output is supported by the context.\n\n{instructions}"
)


@solver
def recorded():
    async def solve(state, generate):
        state.output = ModelOutput.from_content("recorded", state.metadata["output"])
        return state

    return solve


@task
def judge_recorded_outputs():
    cases = map(json.loads, Path("cases.jsonl").read_text().splitlines())
    samples = [Sample(input=case.pop("input"), target=case.pop("expected"), metadata=case) for case in cases]
    scorers = [model_graded_qa(template=FAITHFULNESS), model_graded_fact()]
    return Task(samples, solver=recorded(), scorer=scorers)


@solver
def app(function):
    async def solve(state, generate):
        is_async = asyncio.iscoroutinefunction(function)
        answer = await (function(state.input) if is_async else asyncio.to_thread(function, state.input))
        state.output = ModelOutput.from_content("app", answer)
        return state

    return solve


@task
def judge_an_app(function, rubric):
    import model_app

    cases = map(json.loads, Path("cases.jsonl").read_text().splitlines())
    samples = [Sample(input=case["input"], target=rubric) for case in cases]
    return Task(samples, solver=app(getattr(model_app, function)), scorer=model_graded_qa())


if __name__ == "__main__":
    log = read_eval_log(list_eval_logs("logs")[0])
    grades = ([score.value for score in (sample.scores or {}).values()] for sample in log.samples or [])
    print(sum(each == ["C"] * len(log.eval.scorers) for each in grades))
