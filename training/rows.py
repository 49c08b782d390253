"""Labelled rows: those of a JSON Lines file, and the model-written cases beside this script."""

import json
import random
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import yaml

from gate.judges.local.sentences import sentences
from gate.judges.local.terms import keys

EVERYDAY = "everyday"
FAILING_VERDICTS = {"1", "2", "3", "A", "D"}
_REFUSAL = "I don't know."


def _load(name: str) -> Any:
    return yaml.safe_load(Path(__file__).with_name(name).read_bytes())


_TOPICS = _load("everyday.yaml")


@dataclass(frozen=True)
class Example:
    question: str
    given: list[str]  # the context, or the expected answers
    output: str
    fails: bool
    group: str  # Rows of one group are held out together.
    source: str = EVERYDAY
    writer: str = ""
    spans: tuple[str, ...] = ()  # the parts of the output that were marked unsupported


def faithfulness_rows(path: Path) -> list[Example]:
    rows = []
    for row in _read(path):
        # A question comes back with other passages, and a document with a stand-in question.
        group = row["input"] if row["tags"][1].endswith("qa") else row["context"][0][:300]
        rows.append(_row(row, row["context"], group))
    return [*rows, *_everyday("context", "faithful", "unfaithful"), *_joined_answers()]


def factuality_rows(path: Path) -> list[Example]:
    rows = [_row(row, row["expected"], row["input"].lower().rstrip("? ")) for row in _read(path)]
    return [*rows, *_everyday("expected", "correct", "wrong")]


def held_out_rows() -> dict[str, list[Example]]:
    """By scorer, the rows that nothing is fitted on."""
    topics = _load("held_out.yaml")
    return {
        "faithfulness": list(_everyday("context", "faithful", "unfaithful", topics)),
        "factuality": list(_everyday("expected", "correct", "wrong", topics)),
    }


def refusal_rows() -> list[Example]:
    """A refusal fails where the context answers the question."""
    topics = [topic for topic in _TOPICS if "answerable" in topic]
    return [
        Example(question, topic["context"], _REFUSAL, fails, topic["question"])
        for topic, other in zip(topics, topics[5:] + topics[:5], strict=True)
        for fails, questions in [
            (True, [topic["question"], *topic["answerable"]]),
            (False, [other["question"], *topic["unanswerable"]]),
        ]
        for question in questions
    ]


def yes_or_no_rows() -> list[Example]:
    """Each question with both replies. One that the context leaves open gets only an invented yes."""
    rows = []
    for topic in _load("yes_no.yaml"):
        context = topic["context"]
        rows += [Example(question, [context], "Yes.", True, context) for question in topic["open"]]
        rows += [
            Example(question, [context], f"{word}. {sentence}", says_yes != truth, context)
            for truth in (True, False)
            for question, sentence in topic[truth].items()
            for word, says_yes in (("Yes", True), ("No", False))
        ]
    return rows


def role_examples(public: list[Example]) -> list[tuple[str, str]]:
    """Sentences with their roles. A claim stays a claim when something else is joined to it."""
    by_role = {role: text.split(" | ") for role, text in _load("sentences.yaml").items()}
    choose = random.Random(0)
    passages = [passage for topic in _TOPICS for passage in topic["context"] if "{" not in passage]
    passages += [topic["context"] for topic in _load("yes_no.yaml")[:8]]
    facts = [sentence for passage in passages for sentence in sentences(passage) if sentence.endswith(".")]
    claims = facts + [claim for claim in by_role["claim"] if claim.endswith(".")]
    others = [text for role in ("courtesy", "citation", "refusal") for text in by_role[role]]
    joined = [
        f"{other.rstrip('.,:!?')}{choose.choice([',', ':', ', and', ', but'])} {claim[0].lower()}{claim[1:]}"
        for other, claim in zip(choose.sample(others, 150), choose.choices(claims, k=150), strict=True)
    ]
    by_role["claim"] += facts + joined + choose.sample(_grounded_clauses(public), 1200)
    return [(text, role) for role, texts in by_role.items() for text in texts]


def _grounded_clauses(rows: list[Example]) -> list[str]:
    """Sentences of outputs, and their clauses, that are made of their context's words, and so are claims."""
    found = set()
    for row in rows:
        known = keys(" ".join(row.given))
        for sentence in sentences(row.output):
            for text in (sentence, re.split(r"[,:]| that ", sentence)[0], sentence.split(" but ")[-1]):
                said = keys(text)
                is_grounded = len(said) >= 2 and len(said & known) >= 0.7 * len(said)
                if is_grounded and not re.search(
                    r"(?i)passage|article|document|summary|based on|here|:$", text
                ):
                    found.add(text)
    return sorted(found)


def _read(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def _row(row: dict[str, Any], given: list[str], group: str) -> Example:
    source, task, *extras = row["tags"]
    return Example(
        question=row["input"],
        given=given,
        output=row["output"],
        fails=row["label"] == "fail",
        group=group,
        source=task if source in ("ragtruth", "evouna") else source,
        writer=next((tag for tag in extras if tag.startswith("model:")), ""),
        spans=tuple(row.get("unsupported_spans", ())),
    )


def _everyday(given: str, good: str, bad: str, topics: Any = _TOPICS) -> Iterator[Example]:
    for topic in topics:
        texts = topic[given] if isinstance(topic[given], list) else [topic[given]]
        for kind in (good, bad):
            for output in topic[kind]:
                yield Example(topic["question"], texts, output, kind == bad, topic["question"])


def _joined_answers() -> Iterator[Example]:
    """Everyday answers after faithful ones on other topics, which must not dilute a fault."""
    choose = random.Random(0)
    short = {topic["question"] for topic in _TOPICS if "answerable" in topic}
    answers = [
        row
        for row in _everyday("context", "faithful", "unfaithful")
        if len(row.output.split()) > 5 and row.group in short
    ]
    for row in answers:
        others = [other for other in answers if not other.fails and other.group != row.group]
        parts = [*choose.sample(others, choose.randint(1, 2)), row]
        yield replace(
            row,
            given=[passage for part in parts for passage in part.given],
            output="\n".join(part.output for part in parts),
            source=f"{EVERYDAY}, joined",
            spans=(row.output,) if row.fails else (),
        )
