"""run_autoevals.py MODEL CONCURRENCY: autoevals has scorers but no runner, so the loop is this script's."""

import asyncio
import json
import sys
from pathlib import Path

from autoevals import Factuality, init
from autoevals.ragas import Faithfulness
from openai import AsyncOpenAI


async def main(model, concurrency):
    init(AsyncOpenAI())
    scorers = [Faithfulness(model=model), Factuality(model=model)]
    slots = asyncio.Semaphore(concurrency)

    async def passes(case):
        async with slots:
            calls = (scorer.eval_async(**case) for scorer in scorers)
            results = await asyncio.gather(*calls, return_exceptions=True)
        return all((getattr(result, "score", None) or 0) >= 0.5 for result in results)

    cases = map(json.loads, Path("cases.jsonl").read_text().splitlines())
    Path("passed.txt").write_text(str(sum(await asyncio.gather(*map(passes, cases)))))


asyncio.run(main(sys.argv[1], int(sys.argv[2])))
