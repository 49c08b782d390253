// The top of the page: the verdict, what qualifies it, and the run's figures.

const VERDICTS = {
  pass: ["pass", "Passed"],
  fail: ["fail", "Failed"],
  inconclusive: ["error", "Inconclusive"],
};
const RULE_STATES = new Map([
  [true, ["pass", "Holds"]],
  [false, ["fail", "Broken"]],
  [null, ["error", "Undecided"]],
]);
const SYMBOLS = { pass: "✓", fail: "✕", error: "!", skipped: "–", plain: "–" };

const symbol = (tone, label) => picture(el(`span.symbol.${tone}`, SYMBOLS[tone]), label);

/** [tone, title]. A shard never looks green. */
function headline({ verdict, shard, partial }) {
  if (shard)
    return [
      verdict.status === "fail" ? "fail" : "plain",
      `Shard ${shard.index} of ${shard.count}: not a verdict`,
    ];
  const [tone, title] = VERDICTS[verdict.status];
  return [tone, partial ? `${title} (partial run)` : title];
}

function ruleRow({ holds, text, view }, deciding) {
  const link = view && set(el("a.jump", "Show the cases"), { href: address(view) });
  const words = el("span", prose(sentence(text)), link && " ", link);
  return el(deciding ? "li.deciding" : "li", symbol(...RULE_STATES.get(holds)), words);
}

function verdictCard(run) {
  const { verdict, shard } = run;
  const [tone, title] = headline(run);
  const rules = pageData.rules.filter((rule) => !shard || rule.holds === false);
  const deciding = rules.filter((rule) => rule.holds === rules[0].holds && rule.holds !== true);
  const counts = [
    `${number(verdict.passed)} of ${plural(verdict.total, "case")} passed`,
    verdict.failed > 0 && `${number(verdict.failed)} failed`,
    verdict.errors > 0 && plural(verdict.errors, "error"),
    verdict.skipped > 0 && `${number(verdict.skipped)} skipped`,
  ];
  const words = el(
    "div.stack",
    el("h2", set(symbol(tone, ""), { ariaHidden: "true" }), title),
    shard &&
      el(
        "p",
        prose(
          `It holds ${number(verdict.total)} of ${plural(shard.total, "case")}. \`gate merge\` gives the verdict.`,
        ),
      ),
    capped("ul.rules", rules, Math.max(6, deciding.length), (rule) => ruleRow(rule, deciding.includes(rule))),
    !shard && pageData.remarks.map((remark) => el("p", prose(sentence(remark)))),
  );
  const threshold = !shard && el("span.muted", `threshold ${exactPercent(run.suite.threshold)}`);
  const answers =
    verdict.answers > verdict.total && el("small.muted", ` of ${plural(verdict.answers, "answer")}`);
  const gauge = el(
    "div.stack",
    el("div.spread", el("b.huge", percent(verdict.pass_rate, 1), answers), threshold),
    rateBar({ ...verdict, rate: verdict.pass_rate }, shard ? null : run.suite.threshold),
    facts(counts),
  );
  return set(el(`section.card.verdict.${tone}`, words, gauge), { id: "verdict" });
}

const callout = (tone, title, lines) =>
  lines.length > 0 &&
  el(
    `section.callout.${tone}`,
    el("h2", title),
    capped("ul", lines, 6, (line) => el("li", prose(line))),
  );

const tile = (title, figure, ...notes) =>
  el("section.card.tile", el("h2", title), el("b.large", figure), notes);

function baselineTile({ baseline, summary: { shift }, cases }) {
  if (!baseline)
    return tile("Change from the baseline", "No baseline", facts("Run with --baseline to see what changed."));
  const changes = tallied(cases, (item) => [item.change]);
  const source = baseline.commit ? `baseline ${baseline.commit.slice(0, 7)}` : "the baseline";
  const link = (change) =>
    changes.has(change) &&
    set(el("a.jump", `${number(changes.get(change))} ${change}`), { href: address({ change }) });
  return tile(
    "Change from the baseline",
    shift
      ? el(`span.toned.${toneOfChange(shift.change)}`, `${points(shift.change)} points`)
      : "No cases to compare",
    facts(
      ["regressed", "fixed", "flaky", "new"].map(link),
      `${source} passed ${number(baseline.passed)} of ${plural(baseline.total, "case")}`,
    ),
    facts(pageData.significance),
  );
}

function costTile({ usage }) {
  return tile(
    "Cost",
    usage.cost === null ? "Price unknown" : dollars(usage.cost),
    facts(plural(usage.calls, "API call"), `${number(usage.cached)} cached`),
    facts(`${number(usage.input_tokens)} tokens in`, `${number(usage.output_tokens)} out`),
  );
}

function timeTile({ seconds, cases }) {
  const times = Float64Array.from(
    cases.map((item) => item.latency).filter((latency) => latency !== null),
  ).sort();
  const at = (share) => duration(times[Math.ceil(share * times.length) - 1]);
  return tile(
    "Time",
    duration(seconds),
    times.length > 0 && [facts(`median case ${at(0.5)}`), facts(`95% within ${at(0.95)}`)],
  );
}

function showOverview(run) {
  const { suite } = run;
  document.title = `${headline(run)[1]} · ${suite.name} · gate`;
  fill(byId("suite"), suite.name);
  fill(
    byId("provenance"),
    [suite.path, run.commit?.slice(0, 7), moment(run.started)].map((item) => item && el("span", item)),
  );
  fill(byId("version"), `gate ${run.version}`);
  fill(
    byId("overview"),
    verdictCard(run),
    el(
      "div.columns",
      callout("fail", "Shared causes", pageData.shared_causes),
      callout("error", "Could not be judged", pageData.causes),
      callout("error", "This gate may be easier than the baseline’s", run.baseline?.easier ?? []),
      callout(run.stopped || run.partial ? "error" : "plain", "Notes", pageData.caveats),
    ),
    el("div.tiles", baselineTile(run), costTile(run), timeTile(run)),
    trendCard(run),
    charts(run),
  );
}
