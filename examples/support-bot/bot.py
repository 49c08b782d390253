"""A support bot for Quillbox, an invented notes app. It answers from the pages in help/.

It speaks gate's `jsonl` protocol: a case on each line of stdin, a reply on each line of stdout.
"""

import json
import math
import os
import re
import sys
from pathlib import Path

# The regression: answer popular questions from saved_answers.json, which has fallen behind the help pages.
USE_SAVED_ANSWERS = os.environ.get("USE_SAVED_ANSWERS") == "1"

HERE = Path(__file__).parent
FILLER = {"a", "can", "do", "does", "for", "how", "i", "in", "is", "my", "of", "the", "to", "what", "you"}


def words(text):
    return {re.sub(r"(ed|s)$", "", word) for word in re.findall(r"\w+", text.lower()) if word not in FILLER}


def read_passages():
    for page in sorted((HERE / "help").glob("*.md")):
        for paragraph in page.read_text("utf-8").split("\n\n"):
            if not paragraph.startswith("#"):
                yield " ".join(paragraph.split())


PASSAGES = list(read_passages())
SAVED_ANSWERS = json.loads((HERE / "saved_answers.json").read_text("utf-8"))


def relevance(question, text):
    """The words that both share, each weighted by how rare it is in the help pages."""
    shared = sorted(words(question) & words(text))
    return sum(math.log(1 + len(PASSAGES) / sum(word in words(p) for p in PASSAGES)) for word in shared)


def retrieve(question):
    ranked = sorted(PASSAGES, key=lambda passage: relevance(question, passage), reverse=True)
    return ranked[:2]


def answer(question, passages):
    """The answer, and the name of the step that gave it."""
    if USE_SAVED_ANSWERS:
        for keyword, saved in SAVED_ANSWERS.items():
            if keyword in question.lower():
                return saved, "saved_answer"
    sentences = [sentence for passage in passages for sentence in re.split(r"(?<=\.) ", passage)]
    best = max(sentences, key=lambda sentence: relevance(question, sentence))
    return best if relevance(question, best) else "I could not find that in the help pages.", "best_sentence"


if __name__ == "__main__":
    for line in sys.stdin:
        question = json.loads(line)["input"]
        passages = retrieve(question)
        output, step = answer(question, passages)
        trace = [{"name": "search_help"}, {"name": step}]
        print(json.dumps({"output": output, "context": passages, "trace": trace}), flush=True)
