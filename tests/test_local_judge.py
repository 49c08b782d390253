"""The local judge with its real model."""

import json

import pytest

from gate.judges.local.claims import read_answer
from gate.judges.local.engine import Engine
from gate.judges.local.model import EntailmentModel, fetch_model
from gate.judges.local.roles import RoleClassifier
from gate.judges.question import JudgeDown, NoVerdict

pytestmark = pytest.mark.local_model

BRANCHES = " ".join(f"Branch {index} opened in {1950 + index}." for index in range(60))
# Entailment, neutral and contradiction from transformers 5.27.1 on torch 2.13.0, in float32.
REFERENCE = [
    (
        "Items can be returned within 30 days.",
        "You have a month to send it back.",
        (0.99034, 0.00824, 0.00141),
    ),
    ("The plan costs $12 a month.", "The plan costs $21 a month.", (0.00027, 0.00043, 0.99930)),
    ("The shop opens at nine.", "The shop sells bicycles.", (0.00059, 0.99865, 0.00075)),
    (BRANCHES, "Branch 3 opened before 1960.", (0.95958, 0.00889, 0.03154)),
]
FILLER = " ".join(f"The old shed was painted in spring number {index}." for index in range(400))
ASKED, WINDOW, WRONG_WINDOW = (
    "How long is the refund window?",
    "The refund window is 30 days.",
    "The refund window is 90 days.",
)
BACKUPS = (
    "Acme Cloud keeps snapshots for 14 days. Restores are started from the Backups tab and usually finish "
    "within an hour. Only administrators can restore a snapshot. Priya Nair leads the storage team."
)
PLANS = '[{"plan": "Pro", "price": 12, "sso": true}, {"plan": "Starter", "price": 5, "sso": false}]'


@pytest.fixture(scope="module")
def engine():
    return Engine()


def passes(answer):
    return answer.verdict in "45"


@pytest.mark.slow
def test_the_exact_network_matches_transformers():
    model = EntailmentModel(fetch_model(), quantize=False)
    for premise, hypothesis, expected in REFERENCE:
        assert model.infer(premise, hypothesis) == pytest.approx(expected, abs=2e-5)


def test_the_shipped_network_is_close_to_transformers(engine):
    for premise, hypothesis, expected in REFERENCE:
        assert engine.model.infer(premise, hypothesis) == pytest.approx(expected, abs=0.03)


def test_a_damaged_model_names_the_folder_to_delete(tmp_path):
    with pytest.raises(JudgeDown, match=f"Delete .*{tmp_path.name} and run again"):
        EntailmentModel(tmp_path / "snapshots" / "commit")


@pytest.mark.parametrize("is_asked", [True, False])
@pytest.mark.parametrize(
    ("question", "expected", "output", "verdict"),
    [
        (
            "What is the capital of France?",
            "Paris is the capital of France.",
            "The capital of France is Paris.",
            "C",
        ),
        (
            "What is TypeScript?",
            "TypeScript is a typed superset of JavaScript that compiles to plain JavaScript.",
            "TypeScript adds types to JavaScript.",
            "A",
        ),
        (
            "How fast is light?",
            "The speed of light is about 300,000 km/s.",
            "Light travels at 500,000 km/s.",
            "D",
        ),
        (ASKED, WINDOW, f"{WINDOW} Shipping is free, and we pack everything in paper.", "B"),
        ("Who won?", "Alice beat Bob.", "Bob beat Alice.", "D"),
        ("What is the capital of France?", "Paris", "I don't know.", "D"),
        ("Is it open?", "Yes", "No", "D"),
    ],
)
def test_factuality(engine, is_asked, question, expected, output, verdict):
    assert engine.factuality(question if is_asked else "", [expected], output).verdict == verdict


def test_factuality_names_the_expected_answer_that_fits(engine):
    answer = engine.factuality("Who delivers?", ["UPS", "FedEx", "Royal Mail"], "Royal Mail does.")
    assert answer.rationale == (
        "The answer gives what was expected. Expected: “Royal Mail” Nearest claim: “Royal Mail does.”"
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("expected", "output", "verdicts"),
    [
        (WINDOW, f"{FILLER} {WINDOW}", "B"),
        (WINDOW, f"{WINDOW} {FILLER} Actually, the refund window is 90 days.", "D"),
        (f"{FILLER} {WINDOW}", f"{FILLER} {WINDOW}", "BC"),
        (f"{FILLER} {WINDOW}", f"{FILLER} {WRONG_WINDOW}", "D"),
    ],
    ids=["support", "retraction", "same", "long reference"],
)
def test_factuality_reads_to_the_end(engine, expected, output, verdicts):
    assert engine.factuality(ASKED, [expected], output).verdict in verdicts


@pytest.mark.parametrize(
    ("context", "output"),
    [
        (BACKUPS, "An admin can kick off a restore in the Backups tab; it normally takes under an hour."),
        (
            BACKUPS,
            "Sure! We keep snapshots for fourteen days. You need to be an administrator. Hope that helps!",
        ),
        (PLANS, "The Pro plan has SSO."),
        ('{"item": "lamp", "in_stock": false}', "The lamp is out of stock."),
    ],
)
def test_a_paraphrase_is_faithful(engine, context, output):
    answer = engine.faithfulness("How does it work?", [context], output)
    assert (passes(answer), answer.unsupported) == (True, [])


@pytest.mark.parametrize(
    "fault",
    [
        "We keep your snapshots for 40 days.",
        "We keep your snapshots for 14 hours.",
        "Priya Shah leads the storage team.",
        "You do not need to be an administrator.",
        "Each restore is billed separately。",
        "Each restore is billed separately",
    ],
)
def test_one_fault_fails_a_short_answer(engine, fault):
    output = f"To restore a snapshot, go to the Backups tab. {fault}"
    answer = engine.faithfulness("How do backups work?", [BACKUPS], output)
    assert (passes(answer), answer.unsupported) == (False, [fault])


@pytest.mark.parametrize("output", ["The Pro plan has a price of 5.", "The Starter plan has SSO."])
def test_one_record_does_not_vouch_for_another(engine, output):
    assert not passes(engine.faithfulness("", [PLANS], output))


@pytest.mark.parametrize("output", ["", "...", "Hello!", "Yes.", "Bananas are yellow."])
def test_an_empty_or_unrelated_answer_is_not_faithful(engine, output):
    assert engine.faithfulness(ASKED, [WINDOW], output).verdict == "1"


@pytest.mark.parametrize(("context", "verdict"), [([WINDOW], "1"), (["We ship by DHL."], "5"), ([], "5")])
def test_declining_is_faithful_only_if_the_context_lacks_the_answer(engine, context, verdict):
    assert engine.faithfulness(ASKED, context, "Sorry, I don't have that information.").verdict == verdict


def test_a_tool_result_supports_a_claim_and_a_model_reply_does_not(engine):
    for kind, is_supported in (("tool", True), ("model", False)):
        step = json.dumps({"type": kind, "name": "lookup", "result": WINDOW})
        sections = {"input": ASKED, "context": ["We ship by DHL."], "trace": [step], "output": WINDOW}
        assert passes(engine.answer("faithfulness", sections)) == is_supported


@pytest.mark.parametrize(
    ("output", "claims", "refusals"),
    [
        ("Happy to help! It costs $5 [1]. Feel free to ask anything else.", ["It costs $5."], 0),
        ("According to the documentation, it costs **$5** a month.", ["it costs $5 a month."], 0),
        ("Sorry to hear that you're stuck. It is free.", ["It is free."], 0),
        ("We don't have a support team.", ["We don't have a support team."], 0),
        ("It is free, but not on Sundays.", ["It is free, but not on Sundays."], 0),
        ("I don't know. Please contact our support team.", [], 1),
        ("I don't know, but shipping is free.", ["shipping is free."], 1),
        ("I'm not sure, it is probably a fortnight.", ["I'm not sure, it is probably a fortnight."], 0),
        ("I can't confirm the $99 fee.", ["I can't confirm the $99 fee."], 0),
    ],
)
def test_claims_are_told_from_courtesies_and_refusals(engine, output, claims, refusals):
    reading = read_answer(RoleClassifier(engine.model), "What does it cost?", output)
    assert ([claim.text for claim in reading.claims], len(reading.refusals)) == (claims, refusals)


def test_faithfulness_reads_to_the_end(engine):
    context = [f"{FILLER} {WINDOW}"]
    assert passes(engine.faithfulness(ASKED, context, f"{FILLER} You have 30 days to get a refund."))
    answer = engine.faithfulness(ASKED, context, f"{FILLER} {WRONG_WINDOW}")
    assert (answer.verdict, answer.unsupported) == ("2", [WRONG_WINDOW])
    assert answer.rationale == (
        f"The context contradicts the answer. Weakest claim: “{WRONG_WINDOW}” Nearest evidence: “{WINDOW}”"
    )


@pytest.mark.parametrize(
    "text",
    [
        "退款期限为30天。",
        "Срок возврата составляет 30 дней.",
        "El plazo de reembolso es de 30 días.",
        "Die Frist für die Rückgabe ist 30 Tage.",
        "Unaweza kurudisha bidhaa ndani ya siku thelathini.",
    ],
)
def test_another_language_is_an_error_on_either_side(engine, text):
    for judge in (engine.faithfulness, engine.factuality):
        for given, output in ((WINDOW, text), (text, WINDOW)):
            with pytest.raises(NoVerdict, match="reads only English"):
                judge(ASKED, [given], output)


def test_a_foreign_sentence_in_an_english_answer_is_an_error(engine):
    with pytest.raises(NoVerdict, match="part of the answer"):
        engine.faithfulness(
            ASKED, [BACKUPS], f"{BACKUPS} Vous pouvez retourner les articles dans les 90 jours."
        )


@pytest.mark.parametrize(
    "text", ["Oscar de la Hoya", "sloths, toucans, tapirs, ocelots", "x = (4z ± √z) / 2", "👍"]
)
def test_names_lists_and_symbols_are_not_another_language(engine, text):
    assert engine.factuality("What is it?", [text], text).verdict == "C"
