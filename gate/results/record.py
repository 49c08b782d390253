"""The run record, saved as run.json: all that later stages read."""

from dataclasses import dataclass, field
from io import BytesIO
from typing import Any, Literal

from pydantic_core import to_json

from gate.providers.usage import Usage
from gate.scorers.code_digest import FileDigests
from gate.scorers.score import Score
from gate.suite.agreement import Agreement
from gate.tasks.reply import ModelCalls, Step
from gate.text import digest

FORMAT = 1
CASES_START, CASES_END = b',"cases":[\n', b"\n]}"

CaseStatus = Literal["pass", "fail", "error", "skipped"]
Status = Literal["pass", "fail", "inconclusive"]
Change = Literal["regressed", "fixed", "flaky", "same", "new"]
EXIT_CODES: dict[Status, int] = {"pass": 0, "fail": 1, "inconclusive": 3}


PASSED = {"pass": True, "fail": False}


def in_turn(scorer: str, turn: int | None) -> str:
    """The name under which a history keeps a scorer's results for one turn."""
    return f"{scorer} in turn {turn}"


@dataclass(slots=True, kw_only=True)
class TurnResult:
    """One turn of a live conversation. The other fields are as in `Attempt`."""

    input: Any  # the user's message
    expected: list[str] | None = None
    output: str | None = None
    output_digest: str | None = None
    context: list[str] | None = None
    sources: list[str | None] | None = None
    trace: list[Step] | None = None
    latency: float | None = None
    dollars: float | None = None


@dataclass(slots=True, kw_only=True)
class Attempt:
    """One run of the task on a case, and its scores."""

    status: CaseStatus
    # Repeats decide the case's status, rounds add to the pass rate, and retrials test a change.
    purpose: Literal["repeat", "round", "retrial"] = "repeat"
    output: str | None = None
    output_digest: str | None = None  # of the output before masking; labels are bound to it
    context: list[str] | None = None  # the task's own if it gave one, else the dataset's
    sources: list[str | None] | None = None  # the id of each passage in `context`
    trace: list[Step] | None = None
    cut_off: bool = False  # the app's model reached its token limit
    latency: float | None = None  # seconds in the task
    tokens: int | None = None  # of the app's model calls; None if any is unknown
    dollars: float | None = None  # likewise, at the provider's price even if the calls were replayed
    calls: ModelCalls | None = None  # with `replay`, as are the next two
    sample: str = ""  # a digest that is the same for an attempt and for its replay
    checks: str = ""  # a digest of all that decides its scores
    # With `turns`, `output` is the last answer. Its digest and the other fields above cover all turns.
    turns: list[TurnResult] = field(default_factory=list)
    scores: list[Score] = field(default_factory=list)
    precedents: list[str] = field(default_factory=list)  # a digest of each one's scorer and output
    failed_recount: bool = False  # it had passed, until its passing votes were asked again
    error: str | None = None  # why the task broke (status fail) or the case has no verdict (status error)

    @property
    def crashed(self) -> bool:
        return self.status == "fail" and not self.scores

    def passed_scorer(self, name: str) -> bool | None:
        """A task that broke fails every scorer of its case."""
        if self.crashed:
            return False
        if not self.turns or not self.scores:
            for score in self.scores:
                if score.scorer == name:
                    return score.passed
            return None
        results = {
            each.passed for each in self.scores if name in (each.scorer, in_turn(each.scorer, each.turn))
        }
        return False if False in results else None if None in results else True

    def answer_in(self, turn: int | None) -> Attempt | TurnResult:
        return self.turns[turn - 1] if turn else self


@dataclass(slots=True, kw_only=True)
class History:
    """How a case's recent attempts went, oldest first: "1" for a pass and "0" for a failure."""

    results: str = ""
    by_scorer: dict[str, str] = field(default_factory=dict)
    samples: list[str] = field(default_factory=list)  # with `replay`: those that it has counted


@dataclass(slots=True, kw_only=True)
class Evidence:
    """What shows that a result has changed since the baseline."""

    scorer: str | None  # None for the case as a whole
    change: Literal["regressed", "fixed"]
    before: str  # as in History
    now: str


@dataclass(slots=True, kw_only=True)
class Difference:
    """A change since the baseline in what led to an answer."""

    part: Literal["model", "parameter", "system prompt", "prompt", "passages", "tool calls", "tool results"]
    removed: list[str]  # lines, passages or calls; the same as `added` where only their order changed
    added: list[str]


@dataclass(slots=True, kw_only=True)
class AppUsage:
    """What the app used for one answer to a case. None where that is unknown."""

    tokens: float | None = None
    cost: float | None = None
    latency: float | None = None
    first_prompt: int | None = None  # the tokens of its first request


@dataclass(slots=True, kw_only=True)
class Before:
    """The same case in the baseline run."""

    status: CaseStatus
    output: str | None = None
    output_digest: str | None = None
    answers: list[str | None] = field(default_factory=list)  # of each turn
    labelled: list[str] = field(default_factory=list)  # see `CaseResult.passed_by_people`
    passed: dict[str, bool | None] = field(default_factory=dict)  # by scorer
    history: History | None = None
    context: list[str] | None = None  # these two are stored only while the case has no newer answer
    trace: list[Step] | None = None
    usage: AppUsage | None = None
    calls: ModelCalls | None = None
    eased: list[str] = field(default_factory=list)  # edits to this case that may make it easier to pass


@dataclass(slots=True, kw_only=True)
class CaseResult(Attempt):
    """A case. The inherited fields show the first attempt that agrees with its status."""

    id: str
    id_digest: str = ""  # of the id before masking, where masking changed it
    position: int = 0  # in the whole dataset, from 0
    file: str = ""  # the dataset file, from the repository's root
    line: int | None = None
    input: Any = None
    input_is_prompt: bool = False  # the case has none, so this is the task's prompt, filled in
    expected: list[str] | None = None
    baseline: str | None = None  # the answer that `pairwise` compared with
    tags: list[str] = field(default_factory=list)
    critical: bool = False
    known_failure: str | None = None
    label: str | None = None
    scorers: list[str] = field(default_factory=list)  # those that apply, whether or not they ran
    turn_scorers: list[str] = field(default_factory=list)  # see `in_turn`
    demands: str = ""  # digest of the case's own scorers and what else they check, to notice edits
    given_context: str = ""  # digest of the dataset's context, which the task may replace
    change: Change | None = None
    before: Before | None = None
    attempts: list[Attempt] = field(default_factory=list)  # filled only where there were several
    kept: bool = False  # its replayed answer and its checks are the baseline's, so its attempts are too
    flaky: bool = False  # its attempts or its history go both ways
    evidence: list[Evidence] = field(default_factory=list)
    differences: list[Difference] = field(default_factory=list)  # of a regression
    history: History | None = None  # the baseline's, extended by this run
    cost: float | None = 0.0

    @property
    def needs_look(self) -> bool:
        return any(score.needs_look for attempt in (self, *self.attempts) for score in attempt.scores)

    @property
    def tracked(self) -> list[str]:
        """The names that its history keeps results under."""
        return self.scorers + self.turn_scorers

    @property
    def all_attempts(self) -> list[Attempt]:
        return self.attempts or [self]

    @property
    def identity(self) -> str:
        """The same whichever secrets were masked."""
        return self.id_digest or digest(self.id)

    def passed_by_people(self) -> list[str]:
        """A digest for each scorer and output that a person's label passed, here or as a precedent."""
        return [
            digest(score.scorer, attempt.answer_in(score.turn).output_digest)
            for attempt in self.all_attempts
            for score in attempt.scores
            if score.human and score.passed
        ] + [key for attempt in self.all_attempts for key in attempt.precedents]


@dataclass(slots=True, kw_only=True)
class ScorerInfo:
    name: str
    type: str
    min_score: float = 0
    judges: list[str] = field(default_factory=list)  # model names; empty where no judge is asked
    judge_digest: str = ""  # of the judges' settings, as the suite gives them
    address_digest: str = ""  # of the addresses that were used; version 1.0 did not record it
    options: str = ""  # digest of the options that decide a score, apart from `judge`, `min_score` and `tags`
    fingerprint: str = ""  # digest of those options, the judges, the prompt, `min_score` and `confirm`
    code: dict[str, str] = field(default_factory=dict)  # a digest of each file of the user's that it runs
    code_text: dict[str, str] = field(default_factory=dict)  # `FileDigests.text`; version 2.0 lacks it
    code_variants: dict[str, list[str]] = field(default_factory=dict)  # `FileDigests.variants`; likewise
    steps: list[str] = field(default_factory=list)  # geval
    agreement: Agreement | None = None  # from `gate calibrate`, only while it still applies

    def get_file_digests(self) -> dict[str, FileDigests]:
        return {
            file: FileDigests(
                code, self.code_text.get(file, ""), tuple(self.code_variants.get(file) or [code])
            )
            for file, code in self.code.items()
        }


@dataclass(slots=True, kw_only=True)
class SuiteInfo:
    name: str
    path: str  # from the repository's root: the suite's identity
    threshold: float = 0.9
    thresholds: dict[str, float] = field(default_factory=dict)
    max_regressions: int | None = None
    max_increase: dict[str, float] = field(default_factory=dict)  # by measure; 0.25 is 25%
    repeats: int = 1
    confirm: bool = True
    has_labels_file: bool = False
    recorded: bool = False  # the suite has no task
    scorers: list[ScorerInfo] = field(default_factory=list)  # the suite's, then those that cases add
    judge_override: str | None = None  # the value of --judge, for commands that reproduce the run

    @property
    def tries_again(self) -> bool:
        """Whether its runs have retrials and extra rounds."""
        return self.confirm and not self.recorded


@dataclass(slots=True, kw_only=True)
class Shard:
    index: int  # from 1
    count: int
    plan: str  # digest of the suite, cases and options; shards of one run share it
    total: int  # cases over all shards
    filtered: bool = False  # also narrowed by --case or --tag
    tag_totals: dict[str, int] = field(default_factory=dict)  # over all shards, for tags with a threshold


@dataclass(slots=True, kw_only=True)
class Rule:
    """One condition of the gate. `holds` is None where unjudged cases decide it."""

    kind: Literal["threshold", "tag", "critical", "max_regressions", "max_increase", "scorer"]
    holds: bool | None
    text: str  # such as "pass rate 80% is under the 90% threshold"; may quote the user's tags and ids


@dataclass(slots=True, kw_only=True)
class Verdict:
    status: Status = "inconclusive"
    total: int = 0
    passed: int = 0
    failed: int = 0
    errors: int = 0
    skipped: int = 0
    pass_rate: float = 0  # the share of the answers that passed, each case weighing the same
    answers: int = 0  # the attempts behind it
    regressions: int | None = None  # None without a baseline
    rules: list[Rule] = field(default_factory=list)
    reason: str = ""  # the headline: the rules behind the status in one line; may quote tags and ids


@dataclass(slots=True, kw_only=True)
class Shift:
    """The change in a pass rate, over the cases that both runs judged."""

    pairs: int
    passed_before: int
    better: int
    worse: int
    change: float  # (better - worse) / pairs
    low: float  # 95% interval of the change
    high: float
    p_value: float  # exact two-sided McNemar test


@dataclass(slots=True, kw_only=True)
class Group:
    """The cases of one scorer or tag."""

    name: str
    total: int = 0
    passed: int = 0
    failed: int = 0  # the rest have no verdict
    rate: float | None = None  # tags only: as `Verdict.pass_rate`
    mean_score: float | None = None  # scorers only
    threshold: float | None = None  # tags only
    shift: Shift | None = None
    remark: str = ""  # scorers only: the hallucination rate, or wins, ties, losses and order effects

    @property
    def under_threshold(self) -> bool:
        rate = self.passed / (self.total or 1) if self.rate is None else self.rate
        return self.threshold is not None and rate < self.threshold


@dataclass(slots=True, kw_only=True)
class Summary:
    shift: Shift | None = None
    scorers: list[Group] = field(default_factory=list)
    tags: list[Group] = field(default_factory=list)


@dataclass(slots=True, kw_only=True)
class BaselineInfo:
    commit: str | None = None
    started: str = ""
    total: int = 0
    passed: int = 0
    pass_rate: float | None = None
    retrials: bool = False  # a result that differed from the history was tried again
    many_failed: bool = False  # so many cases newly failed that each needed less evidence
    eased: list[str] = field(default_factory=list)  # those of `easier` that are not about one case
    easier: list[str] = field(default_factory=list)  # sentences; may quote the user's tags and ids


@dataclass(slots=True, kw_only=True)
class PastRun:
    """One run of those that the cases' histories come from."""

    commit: str | None = None
    started: str = ""
    pass_rate: float = 0
    latency: float | None = None  # the 95th percentile, in seconds
    tokens: float | None = None  # the app's, for an average answer


@dataclass(slots=True, kw_only=True)
class ReplayInfo:
    """The app's model calls."""

    replayed: int = 0
    live: int = 0
    is_live: bool = False  # `--live`


@dataclass(slots=True, kw_only=True)
class Run:
    format: int = FORMAT
    version: str = ""  # of gate
    verdict: Verdict = field(default_factory=Verdict)
    suite: SuiteInfo
    started: str = ""  # ISO 8601, UTC
    seconds: float = 0
    commit: str | None = None
    partial: bool = False  # narrowed by --case, --tag or --shard
    shard: Shard | None = None  # a shard alone is no verdict
    stopped: str | None = None  # why the run ended early
    notes: list[str] = field(default_factory=list)  # caveats, as sentences; may quote a server's words
    usage: Usage = field(default_factory=Usage)
    replay: ReplayInfo | None = None
    baseline: BaselineInfo | None = None
    baseline_missing: bool = False  # there should have been one
    history: list[PastRun] = field(default_factory=list)  # oldest first; a whole run ends it with itself
    summary: Summary = field(default_factory=Summary)
    cases: list[CaseResult] = field(default_factory=list)  # in dataset order

    @property
    def exit_code(self) -> int:
        if self.shard and self.verdict.status != "fail" and not self.stopped:
            return EXIT_CODES["pass"]  # `gate merge` decides
        return EXIT_CODES[self.verdict.status]

    def to_json(self) -> bytes:
        """With a line for each case, so that a large run can be read one case at a time."""
        written = BytesIO()
        written.write(to_json(self, exclude={"cases"}, inf_nan_mode="null")[:-1] + CASES_START)
        for number, case in enumerate(self.cases):
            written.writelines((b",\n" if number else b"", to_json(case, inf_nan_mode="null")))
        written.write(CASES_END)
        return written.getvalue()


@dataclass(slots=True, kw_only=True)
class NotStarted:
    """Left in place of run.json by a run that exits 2, so that `gate comment` can say why."""

    format: int = FORMAT
    path: str  # the suite's identity
    reason: str
    commit: str | None = None
