// Which cases to show and in what order. The whole view lives in the address, so any view is a link.

/** For each filter, the values under which it lists a case. */
const FACETS = {
  status: (item) => [item.status],
  change: (item) => [item.change],
  tag: (item) => item.tags,
  scorer: (item) => (item.scorerKeys ??= scorerKeys(item)),
  look: (item) => (item.needsLook ? ["1"] : []),
  critical: (item) => (item.critical ? ["1"] : []),
  known: (item) => (item.known_failure ? ["1"] : []),
  flaky: (item) => (item.flaky ? ["1"] : []),
};
const FILTERS = ["q", ...Object.keys(FACETS)];

const currentView = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
const address = (view) => `#${new URLSearchParams(Object.entries(view).filter(([, value]) => value))}`;

const lowest = (item, field) => item.scores.reduce((least, score) => Math.min(least, score[field] ?? 2), 2);

const ascending = (key) => (cases) =>
  cases
    .map((item) => [key(item), item])
    .sort((a, b) => a[0] - b[0])
    .map(([, item]) => item);

function byName(cases) {
  const { compare } = new Intl.Collator("en", { numeric: true });
  return cases.toSorted((a, b) => compare(a.id, b.id));
}

const ORDERS = new Map([
  ["", ["Worst first", ascending((item) => item.rank ?? pageData.worst_first.length)]],
  ["dataset", ["Dataset order", (cases) => cases]],
  ["id", ["By id", byName]],
  ["score", ["Lowest score", ascending((item) => lowest(item, "score"))]],
  ["confidence", ["Least confident", ascending((item) => lowest(item, "confidence"))]],
  ["latency", ["Slowest", ascending((item) => -(item.latency ?? -1))]],
  ["cost", ["Most expensive", ascending((item) => -(item.cost ?? -1))]],
]);

/** How many cases have each of the keys that `keysOf` gives. */
function tallied(cases, keysOf) {
  const counts = new Map();
  for (const item of cases) for (const key of keysOf(item)) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}

/** A case's values in the scorer filter. */
const scorerKeys = (item) => [
  ...new Set([...item.scorers, ...item.scores.map((score) => score.scorer)].map((name) => `scored:${name}`)),
  ...item.scores.filter((score) => score.passed === false).map((score) => `failed:${score.scorer}`),
];

/** The cases that pass every filter. The facet `except` is ignored, to count its choices. */
function filtered(cases, view, except) {
  const active = Object.entries(FACETS).filter(([name]) => view[name] && name !== except);
  return cases.filter((item) => active.every(([name, keysOf]) => keysOf(item).includes(view[name])));
}

function ordered(cases, view) {
  const [, sort] = ORDERS.get(view.sort) ?? ORDERS.get("");
  return sort(cases);
}
