// What each scorer and each judge said about an output.

const PASSED_NAMES = new Map([
  [true, "Passed"],
  [false, "Failed"],
  [null, "No verdict"],
]);

const scoredOutput = (attempt, { turn }) => (turn ? attempt.turns[turn - 1] : attempt).output ?? "";

/** A score and a vote have these in common. */
function opinion(said, name, badges, output) {
  const claim = (text) =>
    el(
      "li",
      el("bdi", clip(text, 2000)),
      !locate(output, text).length && el("i.muted", " (not a quote from the output)"),
    );
  return [
    el(
      "div.spread",
      el("div.chips", symbol(scoreTone(said), PASSED_NAMES.get(said.passed)), el("bdi.id", name), badges),
      said.score !== null && el("b", decimal(said.score)),
    ),
    said.error && el("div.toned.error", proseText(said.error)),
    said.rationale && proseText(said.rationale),
    said.unsupported.length > 0 &&
      el("div.claims", el("span.muted", "Unsupported claims"), capped("ul", said.unsupported, 10, claim)),
  ];
}

const opinionFacts = (scorer, { verdict, confidence }) => [
  verdict && pageData.grades[scorer][verdict],
  confidence !== null && `confidence ${percent(confidence, 1)}`,
];

function voteCard(scorer, vote, output) {
  const badges = vote.order_mattered && badge("error", "order changed the vote");
  return el("li.vote.stack", opinion(vote, vote.judge, badges, output), facts(opinionFacts(scorer, vote)));
}

/** A lone vote that the score repeats needs only its judge's name. */
const repeatsItsVote = ({ votes, human, rationale, error }) =>
  votes.length === 1 && !human && votes[0].rationale === rationale && votes[0].error === error;

function scoreCard(score, info, output, passedBefore) {
  const { votes } = score;
  const badges = [
    score.turn && badge("plain", `turn ${score.turn}`),
    score.human && badge("human", "human label"),
    score.split && badge("error", "split vote"),
    score.overturned && badge("plain", "overturned by a second opinion"),
    score.needs_look && badge("error", "needs a look"),
    votes.some((vote) => vote.order_mattered) && badge("plain", "order changed a vote"),
  ];
  const changed = typeof passedBefore === "boolean" && passedBefore !== score.passed;
  return el(
    "li.score.stack",
    opinion(score, score.scorer, badges, output),
    facts(
      !score.human && opinionFacts(score.scorer, score),
      !score.human && info?.min_score > 0 && `passes from ${info.min_score}`,
      repeatsItsVote(score) && `judged by ${votes[0].judge}`,
      changed && `${passedBefore ? "passed" : "failed"} in the baseline`,
    ),
    judgeSteps(info),
  );
}

function votesSection(attempt) {
  function voteList({ scorer, turn, votes, human }) {
    const title = human ? "a person’s label decided. What the judge had said" : plural(votes.length, "vote");
    const cards = el(
      "ol.stack",
      votes.map((vote) => voteCard(scorer, vote, scoredOutput(attempt, { turn }))),
    );
    const summary = el("summary", el("bdi", scorer), `${turn ? ` in turn ${turn}` : ""}: ${title}`);
    return set(el("details", summary, el("div", cards)), { open: !human });
  }
  const voted = attempt.scores.filter((score) => score.votes.length > 0 && !repeatsItsVote(score));
  return voted.length > 0 && section("Votes", voted.map(voteList));
}

function scoreCards(scores, attempt, suite, before) {
  const passedBefore = ({ scorer, turn }) =>
    before?.passed[`${scorer} in turn ${turn}`] ?? before?.passed[scorer];
  const cards = scores.map((score) =>
    scoreCard(score, scorerInfo(suite, score.scorer), scoredOutput(attempt, score), passedBefore(score)),
  );
  return cards.length > 0 && el("ul.stack", cards);
}
