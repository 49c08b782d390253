"""The runs that `gate rank` compares, checked to be runs of the same cases."""

import os
from dataclasses import dataclass
from pathlib import Path

from gate.errors import SetupError, Where
from gate.files import RUN_FILE, run_file
from gate.masking import alike
from gate.results.loading import load_run
from gate.results.record import CaseResult, Run
from gate.text import plural, quote, quote_some

SAME_CASES = "Run every variant on the same dataset, with the same `--case` and `--tag`."


@dataclass(slots=True)
class Variant:
    name: str
    file: Path
    run: Run
    cases: dict[str, CaseResult]  # by identity


def load_variants(paths: list[Path]) -> list[Variant]:
    if len(paths) < 2:
        raise SetupError("ranking takes at least two runs", "Give each variant its own `gate run --out DIR`.")
    files = [run_file(path) for path in paths]
    for index, file in enumerate(files):
        if file.resolve() in map(Path.resolve, files[:index]):
            raise SetupError("this run is given twice", "Name each run once.", Where(str(file)))
    variants = []
    for name, file in zip(_names(files), files, strict=True):
        run = load_run(file)
        if run.shard:
            raise SetupError(
                "this is one shard of a run", "Join the shards with `gate merge`.", Where(str(file))
            )
        for case in run.cases:  # most of a large run's memory, and of no use here
            case.scores, case.attempts, case.trace = [], [], None
        variants.append(Variant(name, file, run, {case.identity: case for case in run.cases}))
    for variant in variants[1:]:
        _check_same_cases(variant, variants[0])
    return variants


def _names(files: list[Path]) -> list[str]:
    """What tells the paths apart: `out/a/run.json` and `out/b.json` are `a` and `b`."""
    whole = [Path(os.path.abspath(file)) for file in files]
    short = [file.parent if file.name == RUN_FILE else file.with_suffix("") for file in whole]
    paths = short if len(set(short)) == len(short) else whole
    shared = os.path.commonpath([path.parent for path in paths])
    return [path.relative_to(shared).as_posix() for path in paths]


def _check_same_cases(variant: Variant, first: Variant) -> None:
    where = Where(str(variant.file))
    if missing := [case.id for key, case in first.cases.items() if key not in variant.cases]:
        cause = f"this run lacks {plural(len(missing), 'case')} of {quote(first.name)}: {quote_some(missing)}"
    elif extra := [case.id for key, case in variant.cases.items() if key not in first.cases]:
        cause = (
            f"this run has {plural(len(extra), 'case')} that {quote(first.name)} lacks: {quote_some(extra)}"
        )
    elif edited := [
        one.id for key, one in first.cases.items() if not alike(one.input, variant.cases[key].input)
    ]:
        cause = f"the `input` is not the same as in {quote(first.name)} for {quote_some(edited)}"
    else:
        return
    raise SetupError(cause, SAME_CASES, where)
