// The search: a case matches if its texts hold every word and "quoted phrase".

const normalised = (text) => text.normalize("NFKC").toLowerCase();

// Characters that a person types for one another.
const ALIKE = [/['‘’‚ʼ]/g, /[-‐‒–—−]/g, /\s+/g];

function leaves(value, found) {
  if (value === null) return found;
  if (typeof value !== "object") found.push(value);
  else for (const part of Object.values(value)) leaves(part, found);
  return found;
}

function attemptWords({ output, context, error, trace, scores, turns }) {
  const reasons = (opinion) => [opinion.rationale, opinion.error, opinion.unsupported];
  const steps = trace && trace.map((step) => [step.name, step.arguments, step.result]);
  const said = turns.map((turn) => [turn.output, turn.expected]);
  return [output, said, context, error, steps, scores.map((score) => [reasons(score), score.votes.map(reasons)])];
}

function searchable(item) {
  const parts = [
    item.id,
    item.tags,
    item.known_failure,
    item.input,
    item.expected,
    item.baseline,
    item.before && item.before.output,
    attemptWords(item),
    item.attempts.map(attemptWords),
  ];
  return (item.searchable ??= normalised([...new Set(leaves(parts, []))].join("\0")));
}

/** Prepares the search in short slices after the first paint, so that neither opening nor typing waits for it. */
function prepareSearch(cases, done = 0) {
  const until = performance.now() + 8;
  while (done < cases.length && performance.now() < until) searchable(cases[done++]);
  if (done < cases.length) setTimeout(prepareSearch, 0, cases, done);
}

function searched(cases, query = "") {
  const terms = Array.from(
    normalised(query).matchAll(/["“”„«»]([^"“”„«»]+)["“”„«»]|[^\s"“”„«»]+/g),
    (match) => {
      const literal = escapeRegExp(match[1] ?? match[0]);
      return new RegExp(ALIKE.reduce((pattern, alike) => pattern.replace(alike, alike.source), literal));
    },
  );
  return cases.filter((item) => terms.every((term) => term.test(searchable(item))));
}
