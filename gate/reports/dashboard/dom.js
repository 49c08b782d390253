// Building elements. Strings only ever become text nodes, and the page's policy forbids parsing them as markup.

const byId = (id) => document.getElementById(id);

/** Children may nest in arrays. Null, false and "" are left out, so `condition && child` works. */
function fill(node, ...children) {
  node.replaceChildren();
  for (const child of children.flat(Infinity)) if (child) node.append(child);
  return node;
}

/** el("p.note.warn", …children) */
function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  if (classes.length) node.className = classes.join(" ");
  return fill(node, children);
}

const set = Object.assign;
const button = (selector, label, onclick) => set(el(`button${selector}`, label), { type: "button", onclick });
const badge = (tone, label) => el(`span.badge.${tone}`, label);
const facts = (...items) =>
  el(
    "p.facts",
    items.flat().map((item) => item && el("span", item)),
  );
const section = (title, ...children) => el("section", el("h3", title), children);

/** [tag, text] pieces of sentences whose `quoted` parts are code. */
const codePieces = (text) =>
  text.split(/(?<!`)`([^`\n]+)`(?!`)/).map((part, index) => [index % 2 ? "code" : "", part]);
const prose = (text) => codePieces(text).map(([tag, part]) => (tag ? el(tag, part) : part));

/** Removes a button that has done its job. If it has the focus, `successor` takes it. */
function removeButton(node, successor) {
  if (document.activeElement === node) set(successor, { tabIndex: -1 }).focus({ preventScroll: true });
  node.remove();
}

/** A disclosure that builds its content when first opened. */
function folded(summary, build) {
  const node = el("details", el("summary", summary));
  node.addEventListener("toggle", () => node.append(el("div.stack", build())), { once: true });
  return node;
}

/** Shows the first `limit` items; a button adds more. */
function capped(selector, items, limit, build) {
  const list = el(selector);
  const more = button(".link", "", () => extend(200));
  function extend(count) {
    const start = list.childElementCount;
    list.append(...items.slice(start, start + count).map((item, index) => build(item, start + index)));
    more.textContent = `Show more (${number(items.length - list.childElementCount)} left)`;
    if (list.childElementCount === items.length) removeButton(more, list.children[start]);
  }
  const node = el("div", list, more);
  extend(limit);
  return node;
}
