// What changed between two outputs, in bounded time: by word, sentence or line, else as one block.

const WORDS = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[\p{L}\p{N}\p{M}]{1,40}|\s{1,40}|[^]/gu;
const SENTENCES = /[^\n.!?。]+[\n.!?。]*|[\n.!?。]+/g;
const LINES = /[^\n]+\n?|\n/g;
const MOST_CELLS = 4_000_000; // of the table below: 8 MB and some tens of milliseconds
const MOST_CHARACTERS = 500_000; // to split into tokens
const MARGIN = 40;
const MOST_EDITED = 0.3; // of the two texts; past that, a diff is harder to read than the texts

/** Pieces for `markedText`: ["", kept], ["del", removed] and ["ins", added]. */
function diff(before, after) {
  const [start, end] = sharedEnds(before, after);
  const [removed, added] = [before, after].map((text) => text.slice(start, text.length - end));
  const whole = [
    ["del", removed],
    ["ins", added],
  ];
  const middle =
    [WORDS, SENTENCES, LINES].reduce((edits, token) => edits ?? compare(removed, added, token), null) ??
    whole;
  return grouped([["", after.slice(0, start)], ...middle, ["", after.slice(after.length - end)]]);
}

/** The lengths of the common start and end, less a margin so that a changed word stays whole. */
function sharedEnds(before, after) {
  const most = Math.min(before.length, after.length);
  let [start, end] = [0, 0];
  while (start < most && before[start] === after[start]) start++;
  while (end < most - start && before.at(-1 - end) === after.at(-1 - end)) end++;
  const from = boundary(after, Math.max(0, start - MARGIN));
  const to = boundary(after, after.length - Math.max(0, end - MARGIN));
  return [from, after.length - to];
}

/** Edits that keep the longest common subsequence of tokens, or null where that would take too long. */
function compare(before, after, token) {
  if (before.length + after.length > MOST_CHARACTERS) return null;
  const [old, now] = [before, after].map((text) => text.match(token) ?? []);
  const width = now.length + 1;
  if ((old.length + 1) * width > MOST_CELLS) return null;
  const codes = new Map([...old, ...now].map((text, index) => [text, index]));
  const [a, b] = [old, now].map((tokens) => Int32Array.from(tokens, (text) => codes.get(text)));
  const common = new Uint16Array((a.length + 1) * width);
  for (let i = a.length - 1; i >= 0; i--) {
    for (let j = b.length - 1, at = i * width + j; j >= 0; j--, at--) {
      common[at] = a[i] === b[j] ? common[at + width + 1] + 1 : Math.max(common[at + width], common[at + 1]);
    }
  }
  const edits = [];
  for (let i = 0, j = 0; i < a.length || j < b.length;) {
    const at = i * width + j;
    if (a[i] === b[j]) {
      edits.push(["", old[i++]]);
      j++;
    } else if (j === b.length || (i < a.length && common[at + width] >= common[at + 1]))
      edits.push(["del", old[i++]]);
    else edits.push(["ins", now[j++]]);
  }
  return edits;
}

/** Joins neighbouring edits, across a lone space too, so that a rewritten phrase reads as one change. */
function grouped(edits) {
  const pieces = [];
  let [kept, removed, added] = ["", "", ""];
  function flush() {
    pieces.push(["del", removed], ["ins", added], ["", kept]);
    kept = removed = added = "";
  }
  for (const [tag, text] of edits) {
    if (tag && kept === " " && (removed || added)) [kept, removed, added] = ["", `${removed} `, `${added} `];
    else if (tag && kept) flush();
    if (tag === "del") removed += text;
    else if (tag === "ins") added += text;
    else kept += text;
  }
  flush();
  return pieces.filter(([, text]) => text);
}

function isSmallEdit(pieces) {
  const edited = lengthOf(pieces.filter(([tag]) => tag));
  return edited <= MOST_EDITED * (2 * lengthOf(pieces) - edited);
}
