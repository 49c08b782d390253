// The history: the trend over recent runs, and each case's strip of passes and failures.

const PLOT = { width: 300, height: 64, margin: 6 };

function svg(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return fill(node, children);
}

const runName = ({ commit, started }) => [commit?.slice(0, 7), moment(started)].filter(Boolean).join(", ");

/** A line over the runs that have `field`. The scale reaches `base`, so that noise does not fill the height. */
function trend(history, title, field, format, base) {
  const runs = history.filter((past) => past[field] !== null);
  if (runs.length < 2) return null;
  const values = runs.map((past) => past[field]);
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const [bottom, top] = [Math.min(low, base), Math.max(high, base)];
  const { width, height, margin } = PLOT;
  const x = (past) => margin + ((width - 2 * margin) * history.indexOf(past)) / (history.length - 1);
  const y = (value) => margin + (height - 2 * margin) * (top > bottom ? (top - value) / (top - bottom) : 0.5);
  const dot = (past) =>
    svg(
      "circle",
      { cx: x(past), cy: y(past[field]), r: 3 },
      svg("title", {}, `${format(past[field])}: ${runName(past)}`),
    );
  const chart = svg(
    "svg",
    {
      viewBox: `0 0 ${width} ${height}`,
      role: "img",
      "aria-label": `${title}: ${values.map(format).join(", ")}`,
    },
    svg("line", { x1: 0, x2: width, y1: y(base), y2: y(base) }),
    svg("polyline", { points: runs.map((past) => [x(past), y(past[field])]).join(" ") }),
    runs.map(dot),
  );
  return el(
    "div.trend",
    el("div.spread", el("h3", title), el("b", format(values.at(-1)))),
    chart,
    facts(`${format(low)} to ${format(high)}`, `dashed line at ${base ? "the threshold" : "zero"}`),
  );
}

function trendCard({ history, suite }) {
  if (history.length < 2) return null;
  const trends = [
    trend(history, "Pass rate", "pass_rate", (rate) => percent(rate, 1), suite.threshold),
    trend(history, "Tokens per answer", "tokens", (tokens) => number(Math.round(tokens)), 0),
    trend(history, "Latency, 95th percentile", "latency", duration, 0),
  ];
  const span = facts(`${runName(history[0])} to ${runName(history.at(-1))}`);
  return el(
    "section.card.stack",
    el("div.chips", el("h2", `The last ${history.length} runs`), span),
    el("div.trends", trends),
  );
}

const resultMark = (passed) => (passed === true ? "1" : passed === false ? "0" : "");

/** [in the baseline, here], as in the record: "1" for a pass and "0" for a failure. Of one scorer, or of the case. */
function resultsOf(item, scorer) {
  const stored = (history) =>
    scorer === undefined ? history?.results : new Map(Object.entries(history?.by_scorer ?? {})).get(scorer);
  const passed = ({ status, scores }) =>
    scorer === undefined || !scores.length
      ? { pass: true, fail: false }[status]
      : scores.find((score) => score.scorer === scorer)?.passed;
  const here = (item.attempts.length ? item.attempts : [item])
    .map((attempt) => resultMark(passed(attempt)))
    .join("");
  // With no baseline, the history is all from this run, and includes the attempts of --as-baseline.
  if (!item.before) return ["", stored(item.history) || here];
  const { history, status } = item.before;
  const once = scorer === undefined ? passed({ status }) : item.before.passed[scorer];
  return [stored(history) ?? resultMark(once), here];
}

const passesIn = (results) => `${results.replaceAll("0", "").length} of ${results.length}`;

function strip([before, here]) {
  if (before.length + here.length < 2) return null;
  const part = (results) =>
    results &&
    el(
      "span",
      Array.from(results, (mark) => el(mark === "1" ? "i.pass" : "i.fail")),
    );
  const counts = [before && `${passesIn(before)} in the baseline`, here && `${passesIn(here)} here`];
  return picture(
    el("span.strip", part(before), part(here)),
    `Passed ${counts.filter(Boolean).join(", and ")}`,
  );
}

function historySection(item) {
  const row = (name, scorer) => {
    const marks = strip(resultsOf(item, scorer));
    return marks && [el("bdi", name), marks, el("span.muted", marks.title)];
  };
  const rows = [row("The case"), item.scorers.length > 1 && item.scorers.map((name) => row(name, name))];
  return rows[0] && section("History, oldest first", el("div.strips", rows));
}
