"""How well each judge last agreed with people, kept beside the suite for the comment to quote."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from gate.errors import SetupError, Where
from gate.files import write_atomically

FEWEST_QUOTED = 20  # labels


@dataclass(slots=True, kw_only=True)
class Agreement:
    scorer: str
    n: int
    agreement: float
    date: str
    bad: int | None = None  # the labels that are failures; None in a file from version 1.0
    caught: int = 0  # those of them that the judge failed too


@dataclass(kw_only=True)
class _AgreementFile:
    format: int = 1
    by_fingerprint: dict[str, Agreement]


def agreement_file(suite: Path) -> Path:
    return suite.with_name(f"{suite.stem}.agreement.json")


def load_agreements(suite: Path) -> dict[str, Agreement]:
    """Figures by scorer fingerprint, so that one for another judge or prompt is never found."""
    file = agreement_file(suite)
    if not file.exists():
        return {}
    try:
        return TypeAdapter(_AgreementFile).validate_json(file.read_bytes()).by_fingerprint
    except (OSError, ValidationError) as error:
        fix = "Delete it and run `gate calibrate` again."
        raise SetupError("this file is damaged", fix, Where(str(file))) from error


def save_agreements(suite: Path, figures: dict[str, Agreement]) -> None:
    merged = _AgreementFile(by_fingerprint=load_agreements(suite) | figures)
    write_atomically(agreement_file(suite), TypeAdapter(_AgreementFile).dump_json(merged, indent=2) + b"\n")
