"""What tokens cost, from the suite's `price` or from genai-prices' bundled table."""

import re
from functools import cache
from typing import NamedTuple

from gate.providers.address import base_url
from gate.suite.model_spec import ModelSpec

# genai-prices needs half a millisecond a call, so it is asked once for each band of prompt sizes.
# Providers' price tiers start at multiples of this.
BAND = 8000
# These cost their maker's price behind any gateway. Other models may be self-hosted.
_HOSTED_ONLY = re.compile(r"(?:^|[/.])((?:gpt-(?!oss)|chatgpt-|o\d|codex-|claude-|gemini-|grok-).*)")


class Rates(NamedTuple):
    """US dollars a token."""

    input: float
    output: float
    cache_read: float
    cache_write: float
    cache_write_1h: float


def cost(
    spec: ModelSpec,
    input_tokens: int,
    output_tokens: int,
    cache_read: int = 0,
    cache_write: int = 0,
    cache_write_1h: int = 0,
) -> float | None:
    """US dollars, or None where the price is unknown. `input_tokens` includes the cached ones."""
    if spec.is_local:
        return 0.0
    if spec.price:
        return (input_tokens * spec.price.input + output_tokens * spec.price.output) / 1e6
    rates = _listed_rates(spec.model, base_url(spec), max(input_tokens - 1, 0) // BAND)
    if rates is None:
        return None
    fresh = max(input_tokens - cache_read - cache_write, 0)
    counts = (fresh, output_tokens, cache_read, max(cache_write - cache_write_1h, 0), cache_write_1h)
    return sum(count * rate for count, rate in zip(counts, rates, strict=True))


def is_priced(spec: ModelSpec) -> bool:
    return cost(spec, 1, 1) is not None


@cache
def _listed_rates(model: str, url: str, band: int) -> Rates | None:
    from genai_prices import Usage, calc_price

    size = (band + 1) * BAND

    def price(name: str, provider_url: str | None, **more: int) -> float:
        usage = Usage(input_tokens=size, **more)
        return float(calc_price(usage, name, provider_api_url=provider_url).total_price)

    # The endpoint's own price comes first.
    for source in ((model, url), *((name, None) for name in _HOSTED_ONLY.findall(model))):
        try:
            plain = price(*source)
            return Rates(
                input=plain / size,
                output=(price(*source, output_tokens=size) - plain) / size,
                cache_read=price(*source, cache_read_tokens=size) / size,
                cache_write=price(*source, cache_write_tokens=size) / size,
                cache_write_1h=price(*source, cache_write_tokens=size, cache_write_1h_tokens=size) / size,
            )
        except LookupError:
            continue
    return None
