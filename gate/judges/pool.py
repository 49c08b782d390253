"""The models and judges of one session, each opened once however many scorers name it."""

import asyncio
import sys
from contextlib import AsyncExitStack, suppress
from pathlib import Path

from gate.judges.api import ApiJudge
from gate.judges.cache import VerdictCache
from gate.judges.judge import Judge
from gate.masking import Secrets
from gate.providers.client import ModelClient
from gate.providers.loading import load_client
from gate.providers.meter import Meter
from gate.suite.model_spec import ModelSpec
from gate.text import digest


class ModelPool:
    def __init__(
        self, cache_folder: Path | None, max_cost: float | None, secrets: Secrets, stack: AsyncExitStack
    ) -> None:
        self.meter = Meter(max_cost)
        self._cache = VerdictCache(cache_folder)
        self._secrets, self._stack = secrets, stack
        self._models: dict[str, ModelClient] = {}
        self._judges: dict[str, Judge] = {}
        stack.callback(self._cache.close)

    def model(self, spec: ModelSpec) -> ModelClient:
        key = _key(spec)
        if key not in self._models:
            self._models[key] = ModelClient(spec, self.meter)
            self._stack.push_async_callback(self._models[key].close)
        return self._models[key]

    def judge(self, spec: ModelSpec) -> Judge:
        key = _key(spec)
        if key not in self._judges:
            self._judges[key] = (
                self._local() if spec.is_local else ApiJudge(self.model(spec), self._cache, self._secrets)
            )
        return self._judges[key]

    def load_client_early(self) -> None:
        """With no verdict cached, a judge will be called. Its client can load while the app works."""
        if self._cache.is_new:
            asyncio.get_running_loop().call_later(0.5, _load_quietly)

    def notes(self, stopped: str | None) -> list[str]:
        notes = [note for model in self._models.values() for note in model.notes()]
        outages = (judge.outage for judge in self._judges.values() if judge.outage not in (None, stopped))
        notes += [f"A judge dropped out: {outage}" for outage in outages]
        if self._cache.problem:
            notes.append(f"The verdict cache could not be used: {self._cache.problem}.")
        return notes

    def _local(self) -> Judge:
        from gate.judges.embedded import LocalJudge

        judge = LocalJudge(self._cache, self.meter, self._secrets)
        self._stack.callback(judge.close)
        return judge


def _load_quietly() -> None:
    with suppress(OSError):  # the first call reports it
        if "openai" not in sys.modules:
            load_client()


def _key(spec: ModelSpec) -> str:
    return digest([getattr(spec, name) for name in ModelSpec.model_fields])
