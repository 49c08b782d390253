// Finding in an output the claims that a judge called unsupported.

const LOOSE_OUTPUT = 100_000; // characters searched loosely; an exact quote is found anywhere
const LOOSE_WORDS = 150;
const MOST_PLACES = 1000; // of one claim

// These scripts put no space between words, or none before a suffix, so a quote may end anywhere in them.
const UNSPACED = ["Han", "Hiragana", "Katakana", "Hangul", "Thai", "Lao", "Khmer", "Myanmar"];
const LETTER = `[[\\p{L}\\p{N}\\p{M}]--[${UNSPACED.map((script) => `\\p{scx=${script}}`).join("")}]]`;
const INSIDE_WORD = new RegExp(`(?<=${LETTER})${LETTER}|(?<=\\d[.,])\\d|(?<=\\d)[.,]\\d`, "vy");
const CLAIM_WORDS = new RegExp(`\\d+(?:[.,]\\d+)*|${LETTER}+|[\\p{L}\\p{N}\\p{M}]`, "gv");
const BETWEEN_WORDS = "[\\s!-/:-@[-`{-~\\u2010-\\u2027\\u3001\\u3002\\uff0c]{0,8}";

function* exactSpans(output, claim) {
  for (let at = output.indexOf(claim); at >= 0; at = output.indexOf(claim, at + 1))
    yield [at, at + claim.length];
}

/** Judges quote loosely, so letter case, spacing and punctuation may differ. */
function* looseSpans(output, claim) {
  const words = claim.match(CLAIM_WORDS);
  if (!words || words.length > LOOSE_WORDS || claim.length > 20 * LOOSE_WORDS) return;
  const pattern = new RegExp(words.map(escapeRegExp).join(BETWEEN_WORDS), "gi");
  for (const found of output.slice(0, LOOSE_OUTPUT).matchAll(pattern))
    yield [found.index, found.index + found[0].length];
}

/** Every [start, end] at which the output holds the claim in whole words. */
function locate(output, claim) {
  const isEdge = (lastIndex) => !set(INSIDE_WORD, { lastIndex }).test(output);
  const places = [];
  for (const search of claim.trim() ? [exactSpans, looseSpans] : []) {
    for (const span of search(output, claim))
      if (span.every(isEdge) && places.push(span) === MOST_PLACES) break;
    if (places.length) break;
  }
  return places;
}

/** Pieces for `markedText`, with overlapping claims marked once. */
function highlighted(output, claims) {
  const spans = claims.flatMap((claim) => locate(output, claim));
  const pieces = [];
  let done = 0;
  for (const [start, end] of spans.sort((a, b) => a[0] - b[0])) {
    if (end <= done) continue;
    const from = Math.max(start, done);
    pieces.push(["", output.slice(done, from)], ["mark", output.slice(from, end)]);
    done = end;
  }
  return [...pieces, ["", output.slice(done)]];
}
