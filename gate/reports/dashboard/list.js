// The list of cases. Only a page of rows is in the document, however many cases match.

const PAGE = 50;
const scoreTone = ({ passed }) => (passed === null ? "error" : passed ? "pass" : "fail");

function caseBadges(item) {
  const tone = { regressed: "fail", fixed: "pass", new: "plain" }[item.change];
  return [
    tone && badge(tone, item.change),
    item.critical && badge("plain", "critical"),
    item.known_failure && badge("plain", "known failure"),
    item.flaky && badge("error", "flaky"),
    item.needsLook && badge("error", "needs a look"),
    item.failedTurn && badge("plain", item.failedTurn),
    item.scores.some((score) => score.human) && badge("human", "human label"),
  ];
}

function preview(input) {
  if (input === null) return "";
  const said = isChat(input)
    ? ((input.findLast((turn) => turn.role === "user") ?? input.at(-1)).content ?? input)
    : input;
  return clip(asText(said), 200);
}

function caseRow(item, view) {
  const failure =
    item.scores.find((score) => score.passed === false) ?? item.scores.find((score) => score.error);
  const why = item.error || failure?.error || failure?.rationale;
  const scores = item.scores.map((score) =>
    el(
      `span.toned.${score.passed ? "plain" : scoreTone(score)}`,
      el("bdi", clip(score.scorer, 40)),
      score.turn && ` (turn ${score.turn})`,
      " ",
      el("b", score.score === null ? "–" : decimal(score.score)),
    ),
  );
  const measure = view.sort === "cost" ? dollars(item.cost) : item.latency !== null && duration(item.latency);
  const link = el(
    "a.row",
    symbol(item.status, STATUS_NAMES[item.status]),
    el(
      "div",
      el(
        "div.chips",
        el("bdi.id", clip(item.id, 200)),
        caseBadges(item),
        item.tags.slice(0, 4).map((tag) => el("bdi.tag", clip(tag, 40))),
      ),
      el("p.line", preview(item.input)),
      why && el("p.line.muted", prose(clip(why, 200))),
    ),
    el("div.marks", scores, strip(resultsOf(item))),
    el("span.measure.muted", measure),
  );
  return el("li", set(link, { href: address({ ...view, case: item.id }) }));
}

class CaseList {
  shown = [];
  first = 0; // the rows in the document are those of shown.slice(first, end)
  end = 0;

  constructor(run, change) {
    this.cases = run.cases;
    buildFilters(run, change);
    byId("earlier").onclick = () => this.focus(this.first - 1);
    byId("more").onclick = () => this.focus(this.end);
  }

  show(view) {
    const key = JSON.stringify([...FILTERS, "sort"].map((name) => view[name] || ""));
    if (key === this.key) return;
    const found = searched(this.cases, view.q);
    set(this, { key, view, shown: ordered(filtered(found, view), view) });
    updateFilters(found, view);
    const narrowed = FILTERS.some((name) => view[name]);
    const all = plural(this.cases.length, "case");
    const some = this.shown.length ? `${number(this.shown.length)} of ${all}` : "No case matches.";
    fill(byId("count"), narrowed ? some : all);
    byId("clear").hidden = !narrowed;
    const hadFocus = byId("rows").contains(document.activeElement);
    this.clear(0);
    this.drawPage(0);
    if (hadFocus) (byId("rows").querySelector("a") ?? control("q")).focus({ preventScroll: true });
  }

  clear(first) {
    fill(byId("rows"));
    this.first = this.end = first;
  }

  /** Adds the page that holds `index`. It replaces the other rows unless it is next to them. */
  drawPage(index) {
    const start = index - (index % PAGE);
    const rows = this.shown.slice(start, start + PAGE).map((item) => caseRow(item, this.view));
    if (start !== this.end && start + PAGE !== this.first) this.clear(start);
    byId("rows")[start < this.first ? "prepend" : "append"](...rows);
    this.first = Math.min(this.first, start);
    this.end = Math.max(this.end, start + rows.length);
    const left = this.shown.length - this.end;
    set(byId("earlier"), { hidden: !this.first, textContent: `Show earlier (${number(this.first)} left)` });
    set(byId("more"), { hidden: !left, textContent: `Show more (${number(left)} left)` });
  }

  focus(index) {
    if (!this.shown[index]) return;
    if (index < this.first || index >= this.end) this.drawPage(index);
    byId("rows").children[index - this.first].firstChild.focus();
  }

  step(by) {
    const at = [...byId("rows").children].indexOf(document.activeElement.closest("li"));
    this.focus(this.first + (at < 0 ? 0 : at + by));
  }
}
