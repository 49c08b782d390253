"""A judge behind an API."""

from functools import partial
from typing import Any

from gate.judges.answers import read_answer
from gate.judges.cache import VerdictCache
from gate.judges.judge import Judge
from gate.judges.messages import messages, reply_schema
from gate.judges.question import Answer, PromptSpec, Question
from gate.masking import Secrets
from gate.providers.address import base_url, routing
from gate.providers.client import ModelClient
from gate.providers.request import Request

TOP_LOGPROBS = 10
_LAYOUT_SAMPLE = {"input": [{"role": "user", "content": "a"}], "context": ["b", "c"], "output": "d"}


class ApiJudge(Judge):
    def __init__(self, model: ModelClient, cache: VerdictCache, secrets: Secrets) -> None:
        super().__init__(model.spec.model, cache, model.meter, secrets)
        self._model = model

    def _identity(self, form: PromptSpec) -> Any:
        # A whole sample request, so that any change to how gate words one changes the key.
        spec = self._model.spec
        return (
            base_url(spec),
            spec.model,
            sorted(spec.params.items()),
            self._model.format.write_request(_request(Question(form, _LAYOUT_SAMPLE))),
            *routing(spec),
        )

    async def _answer(self, question: Question, vote: int) -> Answer:
        request = _request(question)
        # A later vote finishes a case, so it goes ahead of those that start one.
        return await self._model.complete(
            request, partial(read_answer, question.form, request.text), vote > 0
        )


def _request(question: Question) -> Request:
    form = question.form
    return Request(
        messages=messages(question),
        schema=reply_schema(form),
        schema_name=form.kind,
        top_logprobs=TOP_LOGPROBS if form.wants_probabilities else 0,
        adaptable=True,
    )
