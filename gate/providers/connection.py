"""The `openai` client, used for its transport alone. Imported only when a call is due."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from ssl import SSLContext

import aiohttp
import httpx2
import openai

from gate.providers import address
from gate.providers.network import proxy_for
from gate.providers.retry import Retry
from gate.suite.model_spec import ModelSpec

CONNECT_SECONDS = 10.0


@contextmanager
def _openai_variables_hidden(hide: bool) -> Iterator[None]:
    """The client would send OPENAI_ORG_ID and OPENAI_CUSTOM_HEADERS to any endpoint."""
    hidden = {name: os.environ.pop(name) for name in list(os.environ) if hide and name.startswith("OPENAI_")}
    try:
        yield
    finally:
        os.environ.update(hidden)


class _Client(openai.AsyncOpenAI):
    def platform_headers(self) -> dict[str, str]:
        """The provider need not learn this machine's system, and each header costs time in every call."""
        return {}


class Connection:
    def __init__(self, spec: ModelSpec, certificates: SSLContext, sockets: int) -> None:
        url = address.base_url(spec).partition("?")[0]
        headers: dict[str, str | openai.Omit] = {"Authorization": openai.omit}
        for name, value in address.request_headers(spec).items():
            headers["Authorization" if name == "authorization" else name] = value
        self._options: openai.RequestOptions = {"headers": headers}
        with _openai_variables_hidden(spec.base_url is not None or address.api(spec) == "anthropic"):
            self._client = _Client(
                api_key="none",
                base_url=url,
                max_retries=0,
                timeout=httpx2.Timeout(None, connect=CONNECT_SECONDS),
                http_client=openai.DefaultAioHttpClient(
                    verify=certificates,
                    limits=httpx2.Limits(max_connections=sockets, keepalive_expiry=4),
                    follow_redirects=False,
                    proxy=proxy_for(url),
                    trust_env=False,
                ),
            )

    async def post(self, url: str, body: bytes) -> httpx2.Response:
        """The reply, whatever its status."""
        try:
            return await self._client.post(url, cast_to=httpx2.Response, content=body, options=self._options)
        except openai.APIStatusError as error:
            return error.response
        except (openai.APIConnectionError, aiohttp.ClientError, httpx2.HTTPError) as error:
            raise Retry(f"no connection ({error.__cause__ or error})") from None

    async def close(self) -> None:
        await self._client.close()
