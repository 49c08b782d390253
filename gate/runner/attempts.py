"""One attempt at a case: a run of its task, and the scores of the answer."""

from gate.concurrency import together
from gate.dataset.labels import LabelIndex
from gate.errors import NotReached, Unavailable
from gate.providers.meter import Meter
from gate.results.record import Attempt
from gate.runner.conversations import Conversations, joined, turn_results
from gate.runner.grader import Grader
from gate.runner.overrules import View, view_of
from gate.runner.plan import Job
from gate.runner.reuse import checks_digest, judged_scores, same_attempt, sample_digest
from gate.scorers.base import Subject
from gate.scorers.score import Score
from gate.tasks.base import Occasion
from gate.tasks.conversation import Conversation
from gate.tasks.reply import Reply, TaskFailed
from gate.tasks.spending import spending
from gate.text import digest


class Attempts:
    def __init__(
        self, app: Conversations, grader: Grader, labels: LabelIndex, meter: Meter, confirm: bool
    ) -> None:
        self._app, self._grader, self._labels, self._meter = app, grader, labels, meter
        self._confirm = confirm

    async def make(self, job: Job, occasion: Occasion) -> Attempt:
        case = job.case
        held = await self._app.hold(case, occasion)
        if held.problem:
            return self._without_an_answer(job, occasion, held)
        reply, turns = joined(held.replies), turn_results(case, held)
        context, sources = reply.passages(case)
        attempt = Attempt(
            status="skipped",
            output=reply.output,
            output_digest=digest(*(each.output for each in held.replies)),
            context=context,
            sources=sources,
            cut_off=reply.cut_off,
            trace=reply.trace,
            latency=reply.seconds,
            turns=turns,
        )
        attempt.tokens, attempt.dollars = spending(reply)
        self._add_calls(job, occasion, attempt, reply)
        known = judged_scores(job, same_attempt(job, attempt, occasion.number))
        views = self._views(job, attempt, held)
        for view in views:
            view.subject.is_retrial = occasion.is_retrial
        attempt.precedents = [key for view in views for key in view.precedents]
        # One wrong passing vote would clear a critical case, or end a retrial.
        confirm_pass = case.critical or occasion.is_retrial

        async def score(view: View) -> Score:
            return known.get((view.scorer.name, view.subject.turn)) or await self._grader.score(
                view.scorer, view.subject, job.max_votes, view.label, confirm_pass
            )

        self._set_scores(attempt, views, await together(list(map(score, views))))
        return attempt

    async def recount(self, job: Job, attempt: Attempt) -> None:
        """Give passing verdicts the second opinion that failing ones had."""
        by_name = {(view.scorer.name, view.subject.turn): view for view in self._views(job, attempt)}
        views = [by_name[score.scorer, score.turn] for score in attempt.scores]
        pairs = zip(views, attempt.scores, strict=True)
        scores = await together(
            [self._grader.confirm(view.scorer, score, view.subject, job.max_votes) for view, score in pairs]
        )
        self._set_scores(attempt, views, scores)
        attempt.failed_recount = attempt.status != "pass"

    def _without_an_answer(self, job: Job, occasion: Occasion, held: Conversation) -> Attempt:
        problem = held.problem
        attempt = Attempt(status="skipped", context=job.case.context, turns=turn_results(job.case, held))
        if isinstance(problem, Unavailable):
            self._grader.stop_if_final(problem)
            if not isinstance(problem, NotReached):
                attempt.status, attempt.error = "error", str(problem)
            return attempt
        attempt.status, attempt.error = "fail", f"The task {problem}"
        if isinstance(problem, TaskFailed) and problem.partial:
            so_far = joined([*held.replies, problem.partial])
            attempt.trace = so_far.trace
            self._add_calls(job, occasion, attempt, so_far)
        return attempt

    def _add_calls(self, job: Job, occasion: Occasion, attempt: Attempt, reply: Reply) -> None:
        if reply.calls:
            attempt.calls = reply.calls
            attempt.sample = sample_digest(attempt, occasion.number)
            attempt.checks = checks_digest(job, attempt, self._labels, self._confirm)

    def _views(self, job: Job, attempt: Attempt, held: Conversation | None = None) -> list[View]:
        """A recount has only the record, which holds all that a judge sees."""
        views, answers = [], [turn.output or "" for turn in attempt.turns]
        for index, turn in enumerate(job.turns):
            case, answer = job.case, attempt.answer_in(turn.number)
            subject = Subject(
                case=case.at_turn(turn.number, answers, held.id if held else "") if turn.number else case,
                turn=turn.number,
                output=answer.output or "",
                context=answer.context,
                sources=answer.sources,
                trace=answer.trace,
                seconds=answer.latency,
                dollars=answer.dollars,
                baseline=self._to_beat(job, attempt) if turn is job.turns[-1] else None,
                extra=held.replies[index].extra if held else {},
            )
            views += [view_of(subject, scorer, self._labels) for scorer in turn.scorers_for(subject)]
        return views

    def _to_beat(self, job: Job, attempt: Attempt) -> str | None:
        baseline, before, output = job.result.baseline, job.result.before, attempt.output or ""
        if job.case.baseline is not None or not baseline or not before:
            return baseline
        if before.output_digest == attempt.output_digest:
            return output
        nearby = [output, job.case.input, job.case.expected, attempt.context]
        return self._grader.secrets.restore(baseline, before.output_digest, nearby)  # it is stored masked

    def _set_scores(self, attempt: Attempt, views: list[View], scores: list[Score]) -> None:
        attempt.scores = scores
        for view, score in zip(views, scores, strict=True):
            score.turn = view.subject.turn
        errors = [score.error for score in attempt.scores if score.error]
        attempt.error = None
        if any(score.passed is False for score in attempt.scores):
            attempt.status = "fail"
        elif not errors:
            attempt.status = "pass"
        elif set(errors) == {self._meter.refusal}:
            attempt.status = "skipped"
        else:
            attempt.status, attempt.error = "error", errors[0]
