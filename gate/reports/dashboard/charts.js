// Pass rates and scores by scorer and by tag.

const BINS = 10;

const picture = (node, label) => set(node, { role: "img", ariaLabel: label, title: label });

function styled(node, style) {
  set(node.style, style);
  return node;
}

/** The share of the answers that passed. Scorers, and tags from release 1.0, count cases. */
const rateOf = ({ rate, passed, total }) => rate ?? passed / (total || 1);

/** Passed, failed and unjudged answers side by side, with a tick at the threshold. */
function rateBar(group, threshold) {
  const { passed, failed, total } = group;
  const passing = tidy(rateOf(group) * total);
  const parts = { pass: passing, fail: passed + failed - passing, error: total - passed - failed };
  const spans = Object.entries(parts).map(
    ([tone, count]) => count > 0 && styled(el(`span.${tone}`), { flexGrow: count }),
  );
  const tick = threshold !== null && styled(el("i"), { left: exactPercent(threshold) });
  const limit = tick ? `; threshold ${exactPercent(threshold)}` : "";
  return picture(
    el("div.bar", spans, tick),
    `${passed} passed, ${failed} failed, ${parts.error} without a verdict${limit}`,
  );
}

/** By scorer, how many passing and failing scores fall in each tenth from 0 to 1. */
function scoreBins(cases) {
  const bins = new Map();
  for (const { scores } of cases) {
    for (const { scorer, score, passed } of scores) {
      if (score === null) continue;
      if (!bins.has(scorer))
        bins.set(
          scorer,
          Array.from({ length: BINS }, () => ({ pass: 0, fail: 0 })),
        );
      bins.get(scorer)[Math.max(0, Math.min(BINS - 1, Math.floor(tidy(score * BINS))))][
        passed ? "pass" : "fail"
      ]++;
    }
  }
  return bins;
}

function histogram(bins) {
  const tallest = Math.max(...bins.map(({ pass, fail }) => pass + fail));
  const column = (bin) =>
    el(
      "div",
      ["pass", "fail"].map(
        (tone) => bin[tone] > 0 && styled(el(`span.${tone}`), { height: percent(bin[tone], tallest) }),
      ),
    );
  const spoken = bins.map(
    ({ pass, fail }, index) =>
      pass + fail > 0 && `${pass + fail} from ${index / BINS} to ${(index + 1) / BINS}`,
  );
  return picture(el("div.histogram", bins.map(column)), `Scores: ${spoken.filter(Boolean).join(", ")}`);
}

const toneOfChange = (change) => (change < 0 ? "fail" : change > 0 ? "pass" : "plain");

function shiftFact(shift) {
  if (!shift || !(shift.better || shift.worse)) return shift && "no change";
  const label = `${points(shift.change)} points (${number(shift.better)} better, ${number(shift.worse)} worse)`;
  return el(`span.toned.${toneOfChange(shift.change)}`, label);
}

function groupRow(group, filter, notes, chart) {
  const name = set(el("a.jump", clip(group.name, 200)), { href: address(filter), dir: "auto" });
  const rate = el(
    "span.rate",
    el("span.muted", `${number(group.passed)}/${plural(group.total, "case")}`),
    el("b", percent(rateOf(group), 1)),
  );
  return el(
    "li.group",
    el("div", el("div.spread", name, rate), rateBar(group, group.threshold)),
    chart,
    notes,
  );
}

function scorerRow(group, info, bins) {
  const agreement = info?.agreement;
  const notes = el(
    "div.notes",
    facts(
      group.mean_score !== null && `mean ${decimal(group.mean_score)}`,
      info?.min_score > 0 && `passes from ${info.min_score}`,
      shiftFact(group.shift),
      group.remark && prose(group.remark),
      info?.judges.length > 0 && `judged by ${info.judges.join(", ")}`,
      agreement && `agrees with ${percent(agreement.agreement, 1)} of ${plural(agreement.n, "label")}`,
    ),
    judgeSteps(info),
  );
  const scorer = `${group.failed ? "failed" : "scored"}:${group.name}`;
  return groupRow(
    group,
    { scorer },
    notes,
    bins &&
      el(
        "div.scale",
        histogram(bins),
        el("div.spread.muted", el("span", "0"), el("span", "score"), el("span", "1")),
      ),
  );
}

const judgeSteps = (info) =>
  info?.steps.length > 0 &&
  folded("Evaluation steps", () =>
    el(
      "ol.steps",
      info.steps.map((step) => el("li", step)),
    ),
  );

function tagRow(group) {
  const notes = facts(
    group.threshold !== null && `needs ${exactPercent(group.threshold)}`,
    shiftFact(group.shift),
  );
  return groupRow(group, { tag: group.name }, el("div.notes", notes));
}

function charts({ summary, suite, cases }) {
  const bins = scoreBins(cases);
  const misses = (group) => rateOf(group) < (group.threshold ?? 0);
  const tags = summary.tags.toSorted((a, b) => misses(b) - misses(a) || rateOf(a) - rateOf(b));
  const card = (title, groups, build) =>
    groups.length > 0 && el("section.card", el("h2", title), capped("ul.groups", groups, 6, build));
  return el(
    "div.columns",
    card("By scorer", summary.scorers, (group) =>
      scorerRow(group, scorerInfo(suite, group.name), bins.get(group.name)),
    ),
    card("By tag", tags, tagRow),
  );
}

const scorerInfo = (suite, name) => suite.scorers.find((info) => info.name === name);
