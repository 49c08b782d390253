"""What all judges share: the cache, and one call for identical questions."""

import asyncio
from abc import ABC, abstractmethod
from typing import Any

from pydantic_core import from_json, to_json

from gate.errors import Outage, Unavailable
from gate.judges.cache import VerdictCache
from gate.judges.question import Answer, PromptSpec, Question
from gate.masking import Secrets
from gate.providers.meter import Meter
from gate.providers.usage import Usage
from gate.text import digest


class Judge(ABC):
    varies = True  # whether asking again can give another answer

    def __init__(self, name: str, cache: VerdictCache, meter: Meter, secrets: Secrets) -> None:
        self.name = name
        self.outage: str | None = None
        self._cache, self._meter, self._secrets = cache, meter, secrets
        self._form_keys: dict[PromptSpec, str] = {}
        self._under_way: dict[str, asyncio.Future[Answer | Unavailable]] = {}

    async def ask(self, question: Question, vote: int = 0) -> Answer:
        """Raises Unavailable where there is no verdict. That is never cached."""
        form = question.form
        if form not in self._form_keys:
            self._form_keys[form] = digest(self._identity(form))
        key = digest(self._form_keys[form], question.sections, vote)
        if stored := self._cache.get(key):
            outcome: Answer | Unavailable = Answer(**from_json(stored))
        elif key in self._under_way:
            outcome = await asyncio.shield(self._under_way[key])
        else:
            return await self._ask_afresh(key, question, vote)
        if isinstance(outcome, Unavailable):
            raise type(outcome)(*outcome.args)
        self._meter.record(Usage(cached=1))
        return outcome

    async def _ask_afresh(self, key: str, question: Question, vote: int) -> Answer:
        shared = self._under_way[key] = asyncio.get_running_loop().create_future()
        try:
            answer = self._secrets.mask(await self._answer(question, vote))  # the cache stores it
        except Unavailable as problem:
            if isinstance(problem, Outage):
                self.outage = str(problem)
            shared.set_result(problem)
            raise
        else:
            self._cache.put(key, to_json(answer))
            shared.set_result(answer)
            return answer
        finally:
            del self._under_way[key]
            shared.cancel()

    @abstractmethod
    def _identity(self, form: PromptSpec) -> Any:
        """All that could change a verdict, apart from the judged text and the vote number."""

    @abstractmethod
    async def _answer(self, question: Question, vote: int) -> Answer: ...
