"""Print the local judge's mistakes on the everyday answers that it was not fitted on, and their rates.

python training/measure.py
"""

from rows import FAILING_VERDICTS, held_out_rows

from gate.judges.local.engine import Engine


def main():
    engine = Engine()
    for scorer, rows in held_out_rows().items():
        mistakes = []
        for row in rows:
            answer = getattr(engine, scorer)(row.question, row.given, row.output)
            if (answer.verdict in FAILING_VERDICTS) != row.fails:
                mistakes.append(row)
                print(f"{'passed' if row.fails else 'failed'} {row.output!r}\n    {answer.rationale}")
        missed, bad = sum(row.fails for row in mistakes), sum(row.fails for row in rows)
        failed, good = len(mistakes) - missed, len(rows) - bad
        print(f"{scorer}: failed {failed} of {good} good answers, and passed {missed} of {bad} bad ones\n")


if __name__ == "__main__":
    main()
