"""Whether a set of labels shows that a judge may be trusted."""

from dataclasses import dataclass
from fractions import Fraction

from gate.calibration.labelled_verdict import LabelledVerdict
from gate.results.record import Status
from gate.text import percent, plural

MIN_CAUGHT = Fraction(1, 2)
ENOUGH_BAD = 5


@dataclass(slots=True, kw_only=True)
class Check:
    """Agreement alone is not enough: where most outputs are good, a judge that passes them all reaches it."""

    scorer: str
    status: Status
    finding: str
    n: int
    agreed: int
    errors: int
    bad: int
    caught: int


def check(scorer: str, verdicts: list[LabelledVerdict], needed: Fraction) -> Check:
    n, agreed = len(verdicts), sum(one.agreed for one in verdicts)
    errors = sum(one.score.passed is None for one in verdicts)
    on_bad = [one.score.passed for one in verdicts if not one.opinion.passed]
    bad, caught, to_catch = len(on_bad), on_bad.count(False), min(MIN_CAUGHT, needed)
    agrees = _reaches(agreed, errors, needed * n)
    catches = _reaches(caught, on_bad.count(None), to_catch * max(bad, 1))
    if bad < ENOUGH_BAD and catches == "fail":
        catches = "inconclusive"
    status, mark = worst([agrees, catches]), f"{float(100 * needed):g}%"
    finding = (
        f"agreed with {percent(agreed, n)} of {plural(n, 'label')}, "
        + {
            "pass": f"at least the {mark} needed",
            "fail": f"under the {mark} needed",
            "inconclusive": f"and the labels with no verdict decide whether it reaches {mark}",
        }[agrees]
    )
    share = f"caught {caught:,} of {plural(bad, 'bad output')}"
    if catches == status == "pass":
        finding += f", and {share}"
    elif catches == status and bad < ENOUGH_BAD:
        finding += f", but {share}: too few are labelled to tell. Label at least {ENOUGH_BAD} bad outputs"
    elif catches == status:
        finding += f"; it {share}, under the {float(100 * to_catch):g}% needed"
    return Check(
        scorer=scorer,
        status=status,
        finding=finding,
        n=n,
        agreed=agreed,
        errors=errors,
        bad=bad,
        caught=caught,
    )


def worst(statuses: list[Status]) -> Status:
    return "fail" if "fail" in statuses else "inconclusive" if "inconclusive" in statuses else "pass"


def _reaches(count: int, unknown: int, needed: Fraction) -> Status:
    return "pass" if count >= needed else "fail" if count + unknown < needed else "inconclusive"
