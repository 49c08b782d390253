"""What model calls used."""

from dataclasses import dataclass


@dataclass(slots=True, kw_only=True)
class Usage:
    calls: int = 0  # replies paid for by this run
    cached: int = 0  # verdicts that cost nothing
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = 0.0  # US dollars; None when a model's price is unknown

    def add(self, other: Usage) -> None:
        self.calls += other.calls
        self.cached += other.cached
        self.input_tokens += other.input_tokens
        self.output_tokens += other.output_tokens
        self.cost = None if self.cost is None or other.cost is None else self.cost + other.cost
