"""The local model as a judge: loaded on the first cache miss, and run off the event loop."""

import asyncio
import os
import threading
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Any

from gate.judges.cache import VerdictCache
from gate.judges.judge import Judge
from gate.judges.local.identity import JUDGE_VERSION
from gate.judges.messages import has_attachments
from gate.judges.question import Answer, JudgeDown, NoVerdict, PromptSpec, Question
from gate.masking import Secrets
from gate.providers.meter import Meter

if TYPE_CHECKING:
    from gate.judges.local.engine import Engine

_MOST_THREADS = 4  # With more, long texts could take over 2 GB of memory.


class LocalJudge(Judge):
    varies = False

    def __init__(self, cache: VerdictCache, meter: Meter, secrets: Secrets) -> None:
        super().__init__("local", cache, meter, secrets)
        # A case for each core is far faster than sharing the cores within one case.
        self._threads = ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS))
        self._loading = threading.Lock()
        self._engine: Engine | None = None
        self._cannot_load: str | None = None

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)

    def _identity(self, form: PromptSpec) -> Any:
        return JUDGE_VERSION, form.kind

    async def _answer(self, question: Question, vote: int) -> Answer:
        if has_attachments(question):
            raise NoVerdict("the local judge reads only text, and the input holds an image or a file")
        return await asyncio.get_running_loop().run_in_executor(self._threads, self._judge, question)

    def _judge(self, question: Question) -> Answer:
        with self._loading:
            engine = self._engine or self._load()
        return engine.answer(question.form.kind, question.sections)

    def _load(self) -> Engine:
        from gate.judges.local.engine import Engine

        if self._cannot_load:
            raise JudgeDown(self._cannot_load)
        try:
            self._engine = Engine()
        except JudgeDown as problem:
            self._cannot_load = str(problem)
            raise
        return self._engine
