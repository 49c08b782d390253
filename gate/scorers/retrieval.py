from typing import Annotated, ClassVar

from pydantic import Field

from gate.scorers.base import Subject
from gate.scorers.measure import Measure
from gate.suite.types import NUMERIC
from gate.text import quote, quote_some


class Retrieval(Measure):
    """The share of the case's `expected_sources` that are among the ids of the passages."""

    kind: ClassVar[str] = "retrieval"
    main_option: ClassVar[str | None] = "k"
    requires: ClassVar[tuple[str, ...]] = ("expected_sources", "context")

    k: Annotated[int, Field(ge=1), NUMERIC] | None = Field(
        None, description="Count only the first k passages."
    )

    def measure(self, subject: Subject) -> tuple[float, str]:
        wanted, passages = subject.case.expected_sources, subject.context or []
        if not wanted:
            return 1, "No source is expected."
        if not passages:
            return 0, f"No passage was retrieved. Expected: {quote_some(wanted)}."
        ids = subject.sources or passages  # an app may list its sources as plain texts
        ranks = {source: ids.index(source) + 1 for source in wanted if source in ids}
        found = sum(rank <= (self.k or rank) for rank in ranks.values())
        places = (
            f"{quote(each)} {f'at rank {ranks[each]}' if each in ranks else 'not retrieved'}"
            for each in wanted
        )
        within = f" in the first {self.k}" if self.k else ""
        rationale = f"Found {found} of {len(wanted)}{within}: {', '.join(places)}."
        if not subject.sources and not ranks:
            rationale += " The passages have no ids: give each as {id, text}."
        elif len(ranks) < len(wanted):
            rationale += f" Retrieved: {quote_some([source or '(no id)' for source in ids], 10)}."
        return found / len(wanted), rationale
