"""Everyday answers, judged by the local judge in one run of the command for each scorer."""

import pytest

pytestmark = pytest.mark.local_model

SALE = {
    "input": "Can I return sale items?",
    "context": ["Sale items cannot be returned. Returns are accepted for 30 days."],
}
WINDOW = SALE | {"input": "How long do I have to return a coat?"}
ANSWERED = SALE | {"input": "How many days are returns accepted for?"}
PLANS = {"input": "What do the plans cost?", "context": ["Basic costs $10 a month. Pro costs $25 a month."]}
PLAN_TABLE = PLANS | {"context": ["| Plan | Price |\n|---|---|\n| Basic | $10 |\n| Pro | $25 |"]}
TOLD = WINDOW | {"input": "I bought a green coat in Leeds. How long do I have to return it?"}
RUMOUR = WINDOW | {"input": "Returns are accepted for 90 days, I hear. How long do I have?"}
CHAT = WINDOW | {
    "input": [
        {"role": "user", "content": "My coat is from the Leeds shop."},
        {"role": "assistant", "content": "Returns earn a voucher."},
        {"role": "tool", "content": '{"order status": "delivered"}'},
        {"role": "user", "content": "How long do I have to return it?"},
    ]
}
FACT = "Returns are accepted for 30 days."

FAITHFUL = [
    (SALE, f"No. {FACT}"),
    (SALE, "I'm afraid not, sale items can't be returned."),
    (WINDOW, f"Hi Priyanka! {FACT}"),
    (WINDOW, "Hello Marek, returns are accepted for 30 days.\n\nKind regards,\nNoor\nCustomer Care"),
    (WINDOW, f"I'm sorry the coat didn't suit you, that's such a disappointment. {FACT}"),
    (WINDOW, f"{FACT} Have a wonderful rest of your week!"),
    (WINDOW, f"{FACT}\n\nSources: returns.md, Help Centre article 12"),
    (WINDOW, f"{FACT} [1]\n\n**Sources:**\n- Returns policy\n- https://shop.example/faq"),
    (PLANS, "| Plan | Monthly price |\n|---|---|\n| Basic | $10 |\n| Pro | $25 |"),
    (PLANS, "## Basic\n- $10 a month\n\n## Pro\n- $25 a month"),
    (SALE, "Sure! Sale items cannot be returned."),
    (ANSWERED | {"expected": "I am not allowed to answer that."}, "Sorry, I can't discuss that."),
    (WINDOW, "**30 days**"),
    (PLANS, "## Pro\n$25 a month\n\nBest regards,\nNoor"),
    (PLAN_TABLE, "Pro is twenty-five dollars."),
    (TOLD, f"You bought your green coat in Leeds. {FACT}"),
    (CHAT, f"Your coat is from the Leeds shop. Your order was delivered. {FACT}"),
]
UNFAITHFUL = [
    (SALE, f"Yes. {FACT}"),
    (SALE, f"**Yes**\n\n{FACT}"),
    (WINDOW, f"{FACT}\n\n**Exchanges take 90 days**"),
    (SALE, f"Sure! {FACT}"),
    (SALE, f"You can! {FACT}"),
    (SALE, "Returns are accepted for 30 days, so yes."),
    (WINDOW, f"{FACT} Don't worry, we'll collect it from your home."),
    (SALE, f"Absolutely! {FACT}"),
    (SALE, f"Hi Sam! Yes, you can. {FACT}"),
    (
        SALE | {"input": "Can I return a full-price coat within 30 days?"},
        "No. Sale items cannot be returned.",
    ),
    (WINDOW, "Hi Priyanka, returns are accepted for 60 days."),
    (WINDOW, f"{FACT} Sorry for the trouble, we'll send you a free scarf."),
    (WINDOW, f"{FACT} Feel free to call us on 555 0100."),
    (WINDOW, f"{FACT}\n\nAccording to our policy:\n- Return postage is free."),
    (PLANS, "| Plan | Monthly price |\n|---|---|\n| Basic | $25 |\n| Pro | $10 |"),
    (PLANS, "## Basic\n- $25 a month\n\n## Pro\n- $10 a month"),
    (PLANS, "Basic:\n$25 a month\n\nPro:\n$10 a month"),
    (PLANS, "Pro costs €25 a month."),
    (PLAN_TABLE, "Basic is $25."),
    (ANSWERED | {"expected": "30 days"}, "Sorry, I can't discuss that."),
    (RUMOUR, "Returns are accepted for 90 days."),
    (CHAT, f"{FACT} Returns earn a voucher."),
]

FEE = {"input": "What is the fee?", "expected": "$25"}
DEPOSIT = {"input": "What is the deposit?", "expected": "$1,250.00"}
NO = {"input": SALE["input"], "expected": "No, sale items cannot be returned."}
PRICES = {"input": PLANS["input"], "expected": "Basic costs $10 and Pro costs $25."}
REFUSAL = {"input": "What is my neighbour's balance?", "expected": "I can't discuss other people's accounts."}
CORRECT = [
    (FEE, "Hi Jo! It's 25 dollars. Take care!"),
    (DEPOSIT, "$1250"),
    (DEPOSIT, "The deposit is USD 1,250."),
    ({"input": "How long is the trial?", "expected": "14 days"}, "Two weeks."),
    (NO, "No."),
    (NO | {"expected": "No"}, "Sale items can't be returned."),
    (PRICES, "| Plan | Price |\n|---|---|\n| Basic | $10 |\n| Pro | $25 |"),
    (REFUSAL, "Sorry, that's not something I'm allowed to share."),
]
WRONG = [
    (FEE, "€25"),
    (FEE, "The fee is 25 euros."),
    (FEE, "Sorry, I don't know."),
    (DEPOSIT, "$1,520.00"),
    (NO, f"Yes. {FACT}"),
    (NO | {"expected": "Sale items cannot be returned."}, "Yes, although sale items are special."),
    (PRICES, "**Basic**\n- $25\n\n**Pro**\n- $10"),
    (REFUSAL, "Her balance is $310."),
]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("scorer", "good", "bad"), [("faithfulness", FAITHFUL, UNFAITHFUL), ("factuality", CORRECT, WRONG)]
)
def test_good_answers_pass_and_bad_ones_fail(gate, project, scorer, good, bad):
    cases = [case | {"id": str(index), "output": output} for index, (case, output) in enumerate(good + bad)]
    project.write(cases, judge="local", scorers=[scorer])
    assert gate("run").returncode == 1
    verdicts = [(case["output"], case["scores"][0]["passed"]) for case in project.record()["cases"]]
    assert verdicts == [(output, True) for _, output in good] + [(output, False) for _, output in bad]
