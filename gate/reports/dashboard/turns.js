// A live conversation, turn by turn.

function turnView(turn, index, attempt, before) {
  const scores = attempt.scores.filter((score) => score.turn === index + 1);
  const broken = turn.output === null ? attempt.status : null;
  const failed = scores.some((score) => score.passed === false) ? "fail" : null;
  const unjudged = scores.some((score) => score.passed === null) ? "error" : null;
  const status = broken ?? failed ?? unjudged ?? (scores.length > 0 && "pass");
  const old = before?.answers[index] ?? null;
  const claims = scores.flatMap((score) => score.unsupported).slice(0, 200);
  const answer = () => el("div.box.output", textWithMarks(highlighted(turn.output, claims)));
  return el(
    "li.step.stack.exchange",
    el(
      "div.spread",
      el("div.chips", el("b", `Turn ${index + 1}`), status && badge(status, STATUS_NAMES[status])),
      facts(turn.latency !== null && duration(turn.latency)),
    ),
    el(
      "ol.stack",
      chatTurn({ role: "user", content: turn.input }),
      turn.output !== null && el("li.turn", el("bdi.role", "assistant"), answer()),
    ),
    turn.expected && [el("h4", "Expected"), boxes(turn.expected)],
    old !== null && old !== turn.output && folded("The baseline’s answer", () => boxed(old)),
    (turn.context?.length > 0 || turn.trace?.length > 0) &&
      folded("Context and trace", () => contextAndTrace(turn)),
  );
}

function conversationSection(attempt, before) {
  const view = (turn, index) => turnView(turn, index, attempt, before);
  return section("Conversation", capped("ol.stack", attempt.turns, 30, view));
}
