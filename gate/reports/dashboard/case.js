// One case in full.

const boxed = (value) => el(typeof value === "string" ? "div.box" : "div.box.code", plainText(value));
const boxes = (texts) => capped("ol.stack", texts, 5, (text) => el("li", boxed(text)));

function chatTurn({ role, content = null, ...rest }) {
  const extras = Object.keys(rest).length > 0 && boxed(rest);
  return el(
    role === "user" ? "li.turn.asking" : "li.turn",
    el("bdi.role", clip(role, 40)),
    content !== null && boxed(content),
    extras,
  );
}

const inputView = (input) => (isChat(input) ? capped("ol.stack", input, 30, chatTurn) : boxed(input));

function outputSection({ output, scores }) {
  if (output === null) return null;
  const pieces = highlighted(output, scores.flatMap((score) => score.unsupported).slice(0, 200));
  return section(
    "Output",
    el("div.box.output", textWithMarks(pieces)),
    pieces.length > 1 && facts("Highlighted: claims that the judge found unsupported."),
  );
}

/** The output and how it differs from the baseline's: as a diff after a small edit, else the old beside the new. */
function outputs(item) {
  const { before, output } = item;
  if (!before) return outputSection(item);
  const was = `${STATUS_NAMES[before.status]} in the baseline`;
  const withChange = (...parts) => [outputSection(item), section("Change from the baseline", parts)];
  if (before.output === null) return withChange(facts(`${was}, with no output.`));
  if (before.output === output) return withChange(facts(`${was}, with the same output.`));
  const old = () => boxed(before.output);
  const pieces = diff(before.output, output ?? "");
  if (!isSmallEdit(pieces))
    return el("div.beside", section("The baseline’s output", old(), facts(was)), outputSection(item));
  return withChange(
    el("div.box.diff", markedText(abridged(pieces))),
    facts(was, el("del", "removed"), el("ins", "added")),
    folded("The baseline’s output", old),
  );
}

const inputAndOutput = (item) => [
  item.input !== null && section("Input", inputView(item.input)),
  outputs(item),
  item.expected &&
    section(item.expected.length > 1 ? "Expected (any of these)" : "Expected", boxes(item.expected)),
];

function traceStep(step) {
  const measures = [
    step.input_tokens !== null && `${number(step.input_tokens)} tokens in`,
    step.output_tokens !== null && `${number(step.output_tokens)} out`,
    step.seconds !== null && duration(step.seconds),
  ];
  const part = (title, value) => value !== null && [el("h4", title), inputView(value)];
  return el(
    "li.step.stack",
    el("div.spread", el("div.chips", badge("plain", step.type), el("bdi.id", step.name)), facts(measures)),
    part("Arguments", step.arguments),
    part("Result", step.result),
  );
}

const errorBox = ({ status, error }) =>
  error &&
  el(
    `section.callout.${status}`,
    el("h3", status === "fail" ? "The task failed" : "No verdict"),
    status === "fail" ? el("div.code", plainText(error)) : proseText(error),
  );

function contextAndTrace({ context, trace }) {
  return [
    context?.length > 0 && section("Context", boxes(context)),
    trace?.length > 0 && section("Trace", capped("ol.stack", trace, 10, traceStep)),
  ];
}

const PURPOSES = { repeat: "", round: ", an extra round", retrial: ", a retrial" };

function attemptsSection({ attempts }, suite) {
  if (!attempts.length) return null;
  const passes = attempts.filter((attempt) => attempt.status === "pass").length;
  const entry = (attempt, index) =>
    folded(
      [
        `Attempt ${index + 1}${PURPOSES[attempt.purpose]} `,
        badge(attempt.status, STATUS_NAMES[attempt.status]),
        attempt.scores.some((score) => score.needs_look) && [" ", badge("error", "needs a look")],
        attempt.latency !== null && ` ${duration(attempt.latency)}`,
      ],
      () => [
        errorBox(attempt),
        attempt.turns.length ? conversationSection(attempt) : outputSection(attempt),
        scoreCards(attempt.scores, attempt, suite),
        votesSection(attempt),
        !attempt.turns.length && contextAndTrace(attempt),
      ],
    );
  return section(`Attempts: ${passes} of ${attempts.length} passed`, attempts.map(entry));
}

function copyButton(label, text) {
  const node = button("", label, async () => {
    try {
      await navigator.clipboard.writeText(text);
      fill(node, "Copied");
    } catch {
      prompt("This browser keeps the clipboard from the page. Copy from here:", text);
    }
  });
  return set(node, { ariaLive: "polite" });
}

function rerunCommand({ id, index }) {
  const { start, quoted, end, baseline_end, needs_baseline } = pageData.command;
  return start + (quoted[index] ?? ` --case ${id}`) + (needs_baseline.includes(index) ? baseline_end : end);
}

function caseView(item, suite) {
  const command = rerunCommand(item);
  const cards = (scores) => scoreCards(scores, item, suite, item.before);
  const reasons = item.scores.filter((score) => !score.passed);
  const passes = item.scores.filter((score) => score.passed);
  const unscored = item.scorers.filter((name) => !item.scores.some((score) => score.scorer === name));
  return [
    el(
      "div.stack",
      el(
        "div.chips",
        badge(item.status, STATUS_NAMES[item.status]),
        caseBadges(item),
        item.tags.map((tag) => el("bdi.tag", tag)),
      ),
      facts(
        item.file && `${item.file}${item.line === null ? "" : `:${item.line}`}`,
        item.latency !== null && `latency ${duration(item.latency)}`,
        `cost ${dollars(item.cost)}`,
        item.label !== null && `labelled “${item.label}” in the dataset`,
      ),
    ),
    item.evidenceText &&
      el(`p.callout.evidence.${item.flaky ? "error" : item.status}`, prose(sentence(item.evidenceText))),
    callout("plain", "Known failure", item.known_failure ? [item.known_failure] : []),
    errorBox(item),
    reasons.length > 0 &&
      section(item.status === "fail" ? "Why it failed" : "Why it has no verdict", cards(reasons)),
    ...(item.causes ?? []).map(([title, lines]) =>
      section(title, el("div.box.code.text.cause", ...lines.map((line) => el(line[0] === "-" ? "del" : "ins", line)))),
    ),
    callout("error", "This case may be easier than in the baseline", item.before?.eased ?? []),
    item.turns.length ? conversationSection(item, item.before) : inputAndOutput(item),
    item.baseline !== null && section("The answer to beat", boxed(item.baseline)),
    passes.length + unscored.length > 0 &&
      section(
        reasons.length ? "Other scores" : "Scores",
        cards(passes),
        facts(unscored.length > 0 && `Not run: ${unscored.join(", ")}`),
      ),
    historySection(item),
    votesSection(item),
    attemptsSection(item, suite),
    !item.turns.length && contextAndTrace(item),
    section(
      "Run this case again, from the repository’s root",
      el("code.box.code.text", command),
      el(
        "div.chips",
        copyButton("Copy command", command),
        copyButton("Copy link", new URL(address({ case: item.id }), location).href),
      ),
    ),
  ];
}
