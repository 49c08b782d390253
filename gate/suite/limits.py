"""How large a suite and its dataset may be. docs/suite.md states each figure."""

from gate.errors import SetupError, Where

MB = 1024 * 1024

SUITE_BYTES = 1 * MB
CASES = 200_000
NESTING = 100
ALIASED_VALUES = 1_000_000
ALIASED_CHARACTERS = 50_000_000
LINE_CHARACTERS = 32 * MB  # also of a CSV cell, which may span lines
DOCUMENT_BYTES = 256 * MB  # JSON and YAML, which are read whole, and Parquet when unpacked
SHEET_BYTES = 500 * MB  # unpacked
WORKBOOK_INDEX_BYTES = 16 * MB  # the parts that are read whole, such as the styles
SUSPECT_SHEET_BYTES, SUSPECT_PACKING = 50 * MB, 100  # a larger sheet may be compressed this many times


def too_deep(where: Where | None = None) -> SetupError:
    return SetupError(f"this is nested deeper than the limit of {NESTING} levels", "Flatten it.", where)


def too_many_cases(where: Where) -> SetupError:
    return SetupError(f"there are more cases than the limit of {CASES:,}", "Split the suite in two.", where)


def too_large(where: Where) -> SetupError:
    cause = f"this file is larger than the limit of {DOCUMENT_BYTES // MB} MB"
    return SetupError(cause, "Save it as .jsonl, with one case a line.", where)


def too_long(what: str, where: Where) -> SetupError:
    cause = f"this {what} is longer than the limit of {LINE_CHARACTERS // MB} MB"
    return SetupError(cause, "Check that each case starts a new line, or shorten this one.", where)
