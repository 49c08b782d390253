"""What a run replayed and what it did not, and what it says about that."""

import json
from collections.abc import Iterator
from itertools import zip_longest

from gate.providers.request import content_text
from gate.tasks.replay.calls import Call, CallLog
from gate.tasks.replay.recordings import Recordings
from gate.tasks.replay.routes import Routes
from gate.tasks.reply import well_formed
from gate.text import plural, quote

KEPT_REQUESTS = 20  # cases whose first request is kept, to show how a later run's differs
LONGEST_KEPT = 200_000


class ReplayTally:
    def __init__(self, recordings: Recordings, suite: str) -> None:
        self._recordings, self._suite = recordings, suite
        self.replayed = self.live = self.seen = self.untraced = 0
        self.key_variables: set[str] = set(recordings.note("keys", suite) or ())  # their names alone
        self._keys_seen: set[str] = set()
        self._replayed_samples = 0
        self._earlier: dict[str, list[str]] = recordings.note("requests", suite) or {}
        self._first_requests: dict[str, list[str]] = {}
        self._difference = ""

    def count(self, call: Call, log: CallLog | None) -> None:
        self.seen += 1
        self.replayed += call.replayed
        self.live += call.answered and not call.replayed
        if call.kind != "generation":
            return
        self._replayed_samples += call.replayed
        if not log or log.attempt or log.case in self._first_requests or call.replayed:
            return
        if log.case in self._earlier and not self._difference:
            self._difference = _first_difference(self._earlier[log.case], self._lines(call))
        if call.answered and len(self._first_requests) < KEPT_REQUESTS:
            self._first_requests[log.case] = self._lines(call)

    def used_key(self, key: str, routes: Routes) -> None:
        if key and key not in self._keys_seen:
            self._keys_seen.add(key)
            self.key_variables |= routes.variables_holding(key)
            self._recordings.leave_note(sorted(self.key_variables), "keys", self._suite)

    def close(self) -> None:
        if self._first_requests:
            self._recordings.leave_note(self._first_requests, "requests", self._suite)

    def notes(self) -> Iterator[str]:
        if self._difference and not self._replayed_samples:
            yield (
                "Nothing was replayed, because each request differs from its recording. One has "
                f"{self._difference}. If that text changes on every run, as a timestamp does, "
                "give it a fixed value in tests."
            )
        if self.untraced:
            yield (
                f"The traces of {plural(self.untraced, 'answer')} may lack model calls, which gate could not "
                "tie to one case. The task's `concurrency: 1` ties them all."
            )
        if problem := self._recordings.file.problem:
            yield f"The recordings could not be used: {problem}."

    def _lines(self, call: Call) -> list[str]:
        texts = [content_text(message.get("content")) for message in call.request.messages]
        texts += [f"{name}: {json.dumps(value)}" for name, value in sorted(call.request.params.items())]
        masked: str = self._recordings.secrets.mask(well_formed("\n".join(texts)))
        return masked[:LONGEST_KEPT].splitlines()


def _first_difference(old: list[str], new: list[str]) -> str:
    for was, now in zip_longest(old, new, fillvalue=""):
        if was != now:
            same = next(at for at, pair in enumerate(zip_longest(was, now)) if pair[0] != pair[1])
            start = max(same - 60, 0)
            shown, before = (quote(line[start:], 120) if line else "no line" for line in (now, was))
            return f"{shown} where its recording has {before}"
    return ""
