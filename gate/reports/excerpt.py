"""The texts that explain a case, each clipped around the part that matters."""

from bisect import bisect_left
from collections.abc import Iterator

from gate.results.record import CaseResult
from gate.results.turns import at_turn, turns_to_show
from gate.text import is_chat, readable, turn_text

MOST_EXPECTED = 3
LONGEST_EDIT = 60
MOST_TURNS = 3  # that are explained in full
MOST_MESSAGES = 9  # of those that led to one


def excerpts(case: CaseResult, limit: int) -> list[tuple[str, str]]:
    """Labelled texts of about `limit` characters at most."""
    if case.turns:
        return list(_turns(case, limit))
    if case.input is None:
        return _answers(case, limit)
    text = readable(case.input)
    # The app answers a conversation's last turn.
    return [("Input", around(text, [len(text) if is_chat(case.input) else 0], limit)), *_answers(case, limit)]


def _turns(case: CaseResult, limit: int) -> Iterator[tuple[str, str]]:
    """Each turn that matters, after the messages that led to it."""
    shown_up_to = 0
    for number in turns_to_show(case, MOST_TURNS):
        turn = at_turn(case, case, number)
        messages = turn.input[2 * shown_up_to :]
        left_out, messages = messages[:-MOST_MESSAGES], messages[-MOST_MESSAGES:]
        share = min(2 * limit // len(messages), limit)
        lines = [f"{each['role']}: {around(turn_text(each), [0], share)}" for each in messages]
        gap = [f"[… {len(left_out):,} messages …]"] if left_out else []
        label = f"Turns {shown_up_to + 1} to {number}" if len(messages) > 1 else f"Turn {number}"
        yield label, "\n".join(gap + lines)
        yield from _answers(turn, limit)
        shown_up_to = number


def _answers(case: CaseResult, limit: int) -> list[tuple[str, str]]:
    shown, old = [], _old_output(case)
    accepted = [] if case.expected == [old] and old != case.output else case.expected or []
    for number, answer in enumerate(accepted[:MOST_EXPECTED], 1):
        label = f"Expected ({number} of {len(accepted):,})" if len(accepted) > 1 else "Expected"
        shown.append((label, around(answer, [0], limit)))
    if case.baseline is not None and case.baseline != old:
        shown.append(("To beat", around(case.baseline, [0], limit)))
    return shown + outputs(case, limit)


def outputs(case: CaseResult, limit: int) -> list[tuple[str, str]]:
    """The output, after the baseline's where the case changed."""
    old, new = _old_output(case), case.output
    was = "Old output (as expected)" if case.expected == [old] else "Old output"
    if new is None:
        return [] if old is None else [(was, around(old, [0], limit))]
    claims = (new.find(claim) for score in case.scores for claim in score.unsupported[:5] if claim)
    claim = next(([place] for place in claims if place >= 0), [])
    if old is None or old == new:
        return [("Output" if old is None else "Output (unchanged)", around(new, claim or [0], limit))]
    differs_at = first_difference(old, new)
    return [
        (was, around(old, [differs_at], limit)),
        ("New output", around(new, [differs_at, *claim], limit)),
    ]


def changed_words(case: CaseResult) -> tuple[str, str] | None:
    """The old and the new words, where one small edit is all that changed: it is easy to overlook."""
    if case.turns:
        case = at_turn(case, case, turns_to_show(case, 1)[0])
    old, new = _old_output(case), case.output
    if not old or not new or old == new:
        return None
    start = _word_start(old, first_difference(old, new))
    old_back, new_back = old[start:][::-1], new[start:][::-1]
    end = _word_start(old_back, first_difference(old_back, new_back))
    removed, added = old_back[end:][::-1].strip(), new_back[end:][::-1].strip()
    small = max(len(removed), len(added)) <= min(LONGEST_EDIT, len(new) // 2)
    return (removed, added) if small and removed and added and removed != added else None


def _word_start(text: str, place: int) -> int:
    return text.rfind(" ", 0, place) + 1


def _old_output(case: CaseResult) -> str | None:
    return case.before.output if case.before and case.change in ("regressed", "fixed") else None


def first_difference(old: str, new: str) -> int:
    return bisect_left(range(min(len(old), len(new))), True, key=lambda at: not new.startswith(old[: at + 1]))


def around(text: str, places: list[int], limit: int) -> str:
    """The text near each place, with a note of what is left out."""
    if len(text) <= limit:
        return text
    if max(places) - min(places) < limit // 2:
        places = [min(places)]
    width = limit // len(places)
    parts, kept_to = [], 0
    for place in sorted(places):
        start = max(kept_to, min(place - width // 4, len(text) - width))
        parts += [_gap(text, kept_to, start), text[start : start + width]]
        kept_to = start + width
    return "".join([*parts, _gap(text, kept_to, len(text))]).strip(" ")


def _gap(text: str, start: int, end: int) -> str:
    note = f" [… {end - start:,} characters …] "
    return note if end - start > len(note) else text[start:end]


def crash(error: str, limit: int) -> str:
    """Keeps both ends: gate's own message comes first, and a traceback names its exception last."""
    return around(error, [0, len(error)], limit)
