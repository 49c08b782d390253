"""The local judge's reading of text, which needs no model."""

import json
import random

import pytest

from gate.judges.local.amounts import Amounts
from gate.judges.local.evidence import Context
from gate.judges.local.layout import read_layout, under_headings
from gate.judges.local.sentences import sentences
from gate.judges.local.swaps import has_swapped_figure
from gate.judges.local.terms import keys
from gate.judges.local.yes_no import leading_yes_or_no, proposition, stated_facts


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It is free。It is fast。", ["It is free。", "It is fast。"]),
        ("It is free\nIt is fast", ["It is free", "It is fast"]),
        (
            "Ask Dr. Li. It costs $2.50 in the U.S. today.",
            ["Ask Dr. Li.", "It costs $2.50 in the U.S. today."],
        ),
        ('He said "Go." She went!', ['He said "Go."', "She went!"]),
        ("1. Open it\n  2. Close it\n- Done\n---", ["Open it", "Close it", "Done"]),
    ],
)
def test_sentences(text, expected):
    assert sentences(text) == expected


def test_cutting_into_sentences_loses_no_word():
    choose = random.Random(0)
    for _ in range(40):
        names = [f"word{index}x" for index in range(choose.randint(1, 300))]
        gaps = [" "] * choose.randint(1, 200) + [". ", "。", "\n", ", ", "? ", '." ', "\n- "]
        found = sentences("".join(name + choose.choice(gaps) for name in names))
        assert [word.strip('.。,?"') for sentence in found for word in sentence.split()] == names
        assert max(len(sentence.split()) for sentence in found) <= 60


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("1,500", "1500.0"),
        ("twenty-five", "25"),
        ("2 million", "2,000,000"),
        ("9 pm", "21:00"),
        ("café", "Cafe"),
        ("shipped", "shipping"),
    ],
)
def test_spellings_of_one_thing_compare_equal(one, other):
    assert keys(one) == keys(other) != set()


@pytest.mark.parametrize(("one", "other"), [("1.5", "15"), ("9 am", "9 pm"), ("2 million", "2 billion")])
def test_different_numbers_stay_different(one, other):
    assert keys(one) != keys(other)


@pytest.mark.parametrize(
    ("source", "other"),
    [
        ("$1,250.00", "$1250"),
        ("$1,250.00", "USD 1,250"),
        ("$1,250.00", "one thousand two hundred and fifty dollars"),
        ("$1,250.00", "$1.25k"),
        ("€1,250.50", "1.250,50 €"),
        ("$4.2 million", "$4.2M"),
        ("€0.25", "25 cents"),
        ("£20", "twenty pounds"),
        ("20 lb", "twenty pounds"),
        ("14 days", "two weeks"),
        ("12 months", "a year"),
        ("1.5 kg", "1500g"),
        ("12%", "twelve per cent"),
        ("230°C", "230 degrees Celsius"),
        ("17:30", "5.30 pm"),
        ("100", "a hundred"),
    ],
)
def test_an_equal_amount_is_respelled_as_the_source_has_it(source, other):
    known = Amounts(f"It is {source} in all.")
    assert known.respell(f"It is {other} today.") == f"It is {source} today."
    assert not known.has_other_unit(other)


@pytest.mark.parametrize(
    ("source", "other"),
    [
        ("$25", "€25"),
        ("$25", "25 pounds"),
        ("25 CAD", "US$25"),
        ("$25", "25%"),
        ("10 ml", "10 mg"),
        ("30 days", "a 30-week wait"),
        ("5 GB", "five megabytes"),
        ("200°C", "200 °F"),
    ],
)
def test_the_same_number_in_another_unit_is_another_amount(source, other):
    assert Amounts(source).has_other_unit(other)
    assert Amounts(source).respell(other) == other


def test_a_rate_and_a_bare_number_are_left_alone():
    known = Amounts("It costs $5 and lasts 24 hours.")
    assert known.respell("$5 a day, for 24 of us") == "$5 a day, for 24 of us"
    assert not known.has_other_unit("24 of us")


def test_a_figure_that_belongs_to_something_else_is_swapped():
    source = ["Basic costs $8 and Plus costs $15.", "Delivery takes 8 days."]
    assert not has_swapped_figure("Plus: $15, Basic: $8", source)
    assert has_swapped_figure("Plus: $8", ["Basic costs $8.", "Plus costs $15."])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("| Plan | Price | SSO |\n|---|:-:|--|\n| **Pro** | $12 | ✅ |", ["Pro Price: $12", "Pro SSO: yes"]),
        ("Size | Price\n2 kg | $5", ["Size 2 kg Price: $5"]),
        (
            "# Pro\n\n$12\n\n## Limits\n- 5 seats\n# Free\n$0",
            ["Pro: $12", "Pro: Limits: 5 seats", "Free: $0"],
        ),
        ("**Pro**\n- $12\n\n**Free**\n- $0\n\nTax is extra.", ["Pro: $12", "Free: $0", "Tax is extra."]),
        ("- Pro\n  - $12\n- Free\n  - $0\n- Tax is extra", ["Pro: $12", "Free: $0", "Tax is extra"]),
        ("Hello. We take:\n1. Visa\n2. Cash", ["Hello.", "We take: Visa", "We take: Cash"]),
        ("- Pro: $12. It has SSO.", ["Pro: $12.", "Pro: It has SSO."]),
        ("It is *free* [1][doc2]【4:0†a.md】, see [terms](http://a.b).", ["It is free, see terms."]),
        ("Run a | b\n```sh\nmy_long_name\n```", ["Run a | b", "my_long_name"]),
    ],
)
def test_items_and_cells_are_read_with_their_headings(text, expected):
    parts = [part for part in read_layout(text) if not part.is_heading]
    assert [under_headings(part.headings, part.text) for part in parts] == expected


def test_no_layout_loses_a_word():
    choose = random.Random(0)
    shapes = [
        "{}",
        "# {}",
        "- {}",
        "  - {}",
        "**{}**",
        "{}:",
        "{},",
        "\n{}.",
        "| {} |",
        "| {} | x |",
        "{} | |",
    ]
    for _ in range(300):
        names = [f"Word{chr(97 + index)}" for index in range(choose.randint(1, 8))]
        text = "\n".join(choose.choice(shapes).format(name) for name in names)
        read = " ".join(part.text for part in read_layout(text))
        # The corner cell of a table only names the first column.
        assert all(name in read or f"{name} |" in text for name in names), text


@pytest.mark.parametrize(
    ("question", "affirmed", "denied"),
    [
        ("Can I cancel my plan?", "you can cancel your plan.", "you can not cancel your plan."),
        ("Hello. If it rains, do you close? Thanks!", "we do close.", "we do not close."),
        ("is it free and how do i join", "it is free.", "it is not free."),
        ("Can you tell me if it floats?", "it floats.", "It is not so that it floats."),
        ("So parking is free, right?", "parking is free.", "It is not so that parking is free."),
    ],
)
def test_a_yes_or_no_question_becomes_two_statements(question, affirmed, denied):
    assert proposition(question) == (affirmed, denied)


@pytest.mark.parametrize("question", ["How do I pay?", "Can you tell me the price?", "Do you know when?", ""])
def test_an_open_question_does_not(question):
    assert proposition(question) is None


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("Yes! It is free.", (True, "It is free.")),
        ("Yes you can cancel.", (True, "you can cancel.")),
        ("No, it isn't.", (False, "")),
        ("I'm afraid not: it closed.", (False, "it closed.")),
        ("Absolutely not.", (False, "")),
        ("No refunds.", (None, "No refunds.")),
        ("Not the blue one.", (None, "Not the blue one.")),
    ],
)
def test_a_leading_yes_or_no(reply, expected):
    assert leading_yes_or_no(reply) == expected


def test_what_a_user_asks_about_is_not_a_stated_fact():
    assert stated_facts("I paid on Monday. Is my refund due?").strip() == "you paid on Monday."


def test_json_is_put_into_words_and_records_stay_whole():
    data = {
        "hours": {"Monday": "9:00-17:30", "Friday": "9:00-17:30"},
        "giftWrap": None,
        "in_stock": False,
        "colours": ["red", "blue"],
        "plans": [{"name": "Pro", "price": 12.50, "sso": True}, {"name": "Free", "price": 0, "sso": False}],
    }
    assert [statement.text for statement in Context([json.dumps(data)]).statements] == [
        "hours Monday, Friday: 9:00 AM to 5:30 PM",
        "gift Wrap: unknown",
        "in stock: no",
        "colours: red, blue",
        "plans name: Pro, price: 12.5, with sso",
        "plans name: Free, price: 0, without sso",
    ]


def test_no_value_of_any_json_is_lost():
    choose, values = random.Random(0), []

    def grow(depth):
        kind = choose.choice(["text", "long", "flag", "list", "object"] if depth else ["text"])
        if kind == "list":
            return [grow(depth - 1) for _ in range(choose.randint(0, 4))]
        if kind == "object":
            return {f"field{chr(97 + index)}": grow(depth - 1) for index in range(choose.randint(0, 12))}
        if kind == "flag":
            return choose.choice([True, False, None])
        values.append(str(1000 + len(values)))
        return values[-1] if kind == "text" else "Some more words. " * 5 + values[-1]

    passages = [json.dumps([grow(4)]) for _ in range(60)]
    assert set(values) <= Context(passages).vocabulary.keys()


def test_evidence_is_gathered_from_both_ends_of_a_long_context():
    filler = [f"Shed number {index} was painted." for index in range(500)]
    context = Context(["Refunds take five days.", *filler, "Shipping is free."])
    chosen = context.evidence(dict.fromkeys(keys("Free shipping, and refunds in 5 days"), 1.0), room=8)
    assert context.text(chosen) == "Refunds take five days. Shipping is free."
