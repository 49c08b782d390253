"""`gate check`: validate a suite and say what a run would spend."""

from collections.abc import Iterator
from typing import Any

import click

from gate.cli import shared
from gate.cli.schema import schema_text
from gate.errors import SetupError
from gate.providers.address import check_key, missing_key
from gate.providers.prices import is_priced
from gate.providers.request import BYTES_PER_TOKEN
from gate.reports.wording import spending
from gate.runner.estimate import ASSUMED, Estimate, estimate
from gate.runner.options import Options
from gate.runner.plan import Plan, make_plan
from gate.runner.secrets import suite_secrets
from gate.tasks.replay.replayer import NOT_STARTED, find_routes
from gate.text import plural, quote


@click.command("check")
@shared.suite
@shared.baseline
@shared.judge
@shared.cases
@shared.tags
@click.option("--schema", is_flag=True, help="Print the JSON Schema of a suite file, for editors.")
def command(schema: bool, **chosen: Any) -> None:
    """Validate a suite and estimate its cost, with no key, no call and no task."""
    if schema:
        click.echo(schema_text(), nl=False)
        return
    plan = make_plan(Options(**chosen))
    expected = estimate(plan)
    scorers = {scorer.name for job in plan.jobs for scorer in job.scorers}
    lines = [
        f"{plan.options.suite} is valid: {plural(len(plan.jobs), 'case')}, {plural(len(scorers), 'scorer')}.",
        "",
        *_figures(expected),
        *(f"Note: {note}" for note in dict.fromkeys(_notes(plan, expected))),
    ]
    shared.say(suite_secrets(plan.suite).mask("\n".join(lines)))


def _figures(expected: Estimate) -> Iterator[str]:
    yield f"Estimate: {spending(expected.total) if expected.total.calls else 'no API calls, no cost'}"
    for (use, model), usage in expected.parts.items():
        yield f"  {use} on {model}: {spending(usage)}"
    if expected.local_verdicts:
        yield f"  the local judge: {plural(expected.local_verdicts, 'verdict')}, free"
    if expected.ceiling.calls > expected.total.calls:
        yield f"If every verdict needed a full second opinion: {spending(expected.ceiling)}"
    if expected.most_retries:
        usual, most = (
            _attempts(expected, count) for count in (expected.usual_retries, expected.most_retries)
        )
        yield f"Retrials and extra rounds: about {usual} if the app is unchanged, and at most {most}"
    if expected.total.calls:
        sizes = ", ".join(
            f"{size} for each {name}" for name, size in ASSUMED.items() if name in expected.assumed
        )
        yield ""
        yield f"Assumed: an empty cache, {BYTES_PER_TOKEN} bytes a token, and no hidden reasoning tokens."
        yield f"Tokens assumed where the text is not known yet: {sizes}."


def _attempts(expected: Estimate, count: float) -> str:
    cost = (expected.total.cost or 0) * count / expected.attempts
    return plural(round(count), "more task run") + (f" (${cost:,.4f})" if cost else "")


def _notes(plan: Plan, expected: Estimate) -> Iterator[str]:
    for model, where in plan.models:
        if not is_priced(model):
            yield f"the price of {quote(model.model)} is unknown. Give it `price: {{input: …, output: …}}`."
        try:
            check_key(model, where)
        except SetupError as missing:
            is_optional = plan.run.replay and missing_key(model)
            effect = "A case that needs it would be unjudged" if is_optional else "A run would not start"
            yield f"{missing.cause}. {effect}."
    if plan.run.replay and plan.task.starts_app():
        yield from _replay_notes(plan)
    elif plan.run.replay and not plan.task.models():
        yield NOT_STARTED
    if plan.suite.max_cost is not None and (expected.total.cost or 0) > plan.suite.max_cost:
        yield f"the estimate is over `max_cost` (${plan.suite.max_cost:g}), so a run may stop early."


def _replay_notes(plan: Plan) -> Iterator[str]:
    routes = find_routes(plan.suite, plan.task)
    leads = ", ".join(
        f"{name} to {route.origin}" for name, route in routes.by_variable.items() if not route.is_default
    )
    yield (
        f"`replay` forwards {leads or 'the usual variables to their providers'}. "
        "The estimate leaves out the app's own model calls."
    )
    yield from routes.notes()
