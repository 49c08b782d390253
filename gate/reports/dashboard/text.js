// Text of any length, from [tag, text] pieces. Laying out megabytes would freeze the page, so it comes in parts.

const FIRST_PART = 6_000; // characters
const NEXT_PART = 100_000;
const KEPT_AROUND = 200; // characters shown beside a mark or a change

const lengthOf = (pieces) => pieces.reduce((sum, [, text]) => sum + text.length, 0);

/** A piece tagged "gap" is a button that shows its text. */
function markedText(pieces, firstPart = FIRST_PART) {
  const body = set(el("div.text"), { dir: "auto" });
  const more = button(".link", "", () => extend(NEXT_PART));
  let left = lengthOf(pieces.filter(([tag]) => tag !== "gap"));
  let [index, offset] = [0, 0];
  function extend(budget) {
    while (budget > 0 && index < pieces.length) {
      const [tag, text] = pieces[index];
      if (tag === "gap") {
        body.append(gapButton(text));
        index++;
        continue;
      }
      const part = text.slice(offset, boundary(text, offset + budget));
      body.append(tag ? el(tag, part) : part);
      [budget, left, offset] = [budget - part.length, left - part.length, offset + part.length];
      if (offset === text.length) [index, offset] = [index + 1, 0];
    }
    more.textContent = `Show more (${plural(left, "character")} left)`;
    if (!left) removeButton(more, body);
  }
  const node = el("div", body, more);
  if (!left) body.append(el("i.muted", "empty"));
  extend(firstPart);
  return node;
}

function gapButton(text) {
  const node = button(".link.gap", `Show ${plural(text.length, "more character")}`, () => {
    const shown = markedText([["", text]], NEXT_PART);
    node.after(shown);
    removeButton(node, shown);
  });
  return node;
}

/** Folds the middle of long unmarked stretches. */
function abridged(pieces) {
  return pieces.flatMap(([tag, text]) => {
    if (tag || text.length < 3 * KEPT_AROUND) return [[tag, text]];
    const [from, to] = [boundary(text, KEPT_AROUND), boundary(text, text.length - KEPT_AROUND)];
    return [
      ["", text.slice(0, from)],
      ["gap", text.slice(from, to)],
      ["", text.slice(to)],
    ];
  });
}

/** Shows every mark at once. In a long text, what lies between them is folded. */
function textWithMarks(pieces) {
  const long = pieces.length > 1 && lengthOf(pieces) > FIRST_PART;
  return long ? markedText(abridged(pieces), Infinity) : markedText(pieces);
}

const plainText = (value) => markedText([["", asText(value)]]);

/** Sentences whose `quoted` parts are code. */
const proseText = (text) => markedText(codePieces(text));
