// Numbers and text as people read them.

const STATUS_NAMES = { fail: "Failed", error: "Error", skipped: "Skipped", pass: "Passed" };
const CHANGE_NAMES = { regressed: "Regressed", fixed: "Fixed", flaky: "Flaky", new: "New", same: "Same" };

const { format: number } = new Intl.NumberFormat("en-US");
const plural = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

// Rates and scores are rounded down, so that none appears to reach a threshold that it misses.
const tidy = (value) => Number(value.toPrecision(12));
const percent = (part, whole) => `${Math.floor(tidy((1000 * part) / (whole || 1))) / 10}%`;
const decimal = (value) => (Math.floor(tidy(100 * value)) / 100).toFixed(2);
const exactPercent = (fraction) => `${tidy(100 * fraction)}%`;

function points(change) {
  const size = Math.abs(100 * change);
  return `${change < 0 ? "−" : change > 0 ? "+" : ""}${Number(size < 0.1 ? size.toPrecision(1) : size.toFixed(1))}`;
}

function duration(seconds) {
  if (seconds < 0.001) return "<1 ms";
  if (seconds < 1) return `${Math.round(seconds * 1000)} ms`;
  return seconds < 120 ? `${seconds.toFixed(1)} s` : `${Math.round(seconds / 60)} min`;
}

function dollars(cost) {
  if (cost === null) return "unknown";
  if (cost > 0 && cost < 0.0001) return "<$0.0001";
  return `$${cost.toFixed(cost > 0 && cost < 1 ? 4 : 2)}`;
}

function moment(iso) {
  const date = new Date(iso);
  return Number.isNaN(date.getTime())
    ? iso
    : date.toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
}

const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const asText = (value) => (typeof value === "string" ? value : JSON.stringify(value, null, 2));
const escapeRegExp = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** Other records can have a `role` too, but hold no message. */
const isTurn = (turn) =>
  typeof turn?.role === "string" &&
  ["content", "parts", "tool_calls", "function_call"].some((key) => key in turn);
const isChat = (value) => Array.isArray(value) && value.length > 0 && value.every(isTurn);

/** `index`, or one further where it would split a surrogate pair. */
const boundary = (text, index) => index + ((text.charCodeAt(index) & 0xfc00) === 0xdc00 ? 1 : 0);
const clip = (text, limit) => (text.length <= limit ? text : `${text.slice(0, boundary(text, limit - 1))}…`);
