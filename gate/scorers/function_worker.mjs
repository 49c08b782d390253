// Runs JavaScript scorers for `function_workers.py`, in the user's own Node.

import { writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { Socket } from "node:net";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

const OUTPUT_NAMES = ["answer", "response", "text", "actual", "actual_output", "prediction", "completion"];
const AsyncFunction = (async () => {}).constructor;
const require = createRequire(resolve("gate.js"));
const scorers = new Map();

class Missing extends Error {}

function namesOf(fields) {
  const outputs = Object.fromEntries(OUTPUT_NAMES.map((name) => [name, fields.output]));
  return { input: null, tags: [], ...outputs, ...fields, fields };
}

function compile(code) {
  const build = (body) => new AsyncFunction("names", "require", `with (names) {${body}\n}`);
  let run;
  try {
    run = build(`return (${code.replace(/;$/, "")}\n)`);
  } catch (error) {
    if (!/\breturn\b/.test(code)) throw error;
    run = build(code);
  }
  return async (fields) => {
    const result = await run(namesOf(fields), require);
    const isMatch = result === null || (Array.isArray(result) && "index" in result);
    return isMatch ? result !== null : result;
  };
}

/** Each parameter's name, which is undefined for a pattern such as `{output}`, and whether it has a default. */
function parameters(func) {
  const source = String(func).replace(/(["'`])(?:\\.|(?!\1).)*\1|\/\*.*?\*\/|\/\/[^\n]*/gs, "");
  const lone = source.match(/^(?:async\s+)?([\w$]+)\s*=>/);
  const listed = [""];
  let depth = 0;
  for (const character of lone ? lone[1] : source.slice(source.indexOf("(") + 1)) {
    if ("([{".includes(character)) depth++;
    if (")]}".includes(character) && --depth < 0) break;
    if (depth === 0 && character === ",") listed.push("");
    else if (depth === 0) listed[listed.length - 1] += character;
  }
  return listed
    .filter((text) => text.trim())
    .map((text) => ({ name: text.trim().match(/^[\w$]+/)?.[0], optional: text.includes("=") }));
}

/** A function gets the fields that its parameters name. A pattern, or a lone other name, gets them all. */
async function importFunction(code) {
  const [file, path = "default"] = code.split(":");
  const module = await import(pathToFileURL(file));
  const steps = path.split(".");
  const name = steps.pop();
  // What a CommonJS module exports is its `default`.
  const owners = [module, module.default].map((root) => steps.reduce((object, step) => object?.[step], root));
  const owner = owners.find((object) => typeof object?.[name] === "function");
  if (!owner) throw new Missing(`cannot be found: \`${file}\` exports no function \`${path}\``);
  const wanted = parameters(owner[name]);
  const required = wanted.filter(({ optional }) => !optional);
  return (fields) => {
    const names = namesOf(fields);
    const values = wanted.map(({ name, optional }) => {
      if (Object.hasOwn(names, name)) return names[name];
      if (!name || (!optional && required.length === 1)) return fields;
      if (!optional) throw new Missing(`has the parameter \`${name}\`, which is no field of the case`);
    });
    return owner[name](...(wanted.length ? values : [fields]));
  };
}

/** The type and message come first, as a report may show only the start. */
function describe(error) {
  if (error instanceof Missing) return error.message;
  const frames = String(error?.stack).match(/^ +at .*/gm) ?? [];
  const own = frames.filter((frame) => !frame.includes(import.meta.url) && !frame.includes("node:"));
  return [`threw ${error}`, ...own.slice(0, 5)].join("\n");
}

async function answer({ code, isExpression, fields }) {
  try {
    if (!scorers.has(code)) scorers.set(code, isExpression ? compile(code) : await importFunction(code));
  } finally {
    writeFileSync(4, "loaded\n");
  }
  return fields && scorers.get(code)(fields);
}

// Half an emoji, as `slice` can leave, is not valid in JSON for gate.
const whole = (_, value) => (typeof value === "string" ? Buffer.from(value).toString() : value);

let line = "";
for await (const chunk of new Socket({ fd: 3, writable: false }).setEncoding("utf8")) {
  line += chunk;
  if (!chunk.endsWith("\n")) continue; // gate sends one request at a time
  const text = await answer(JSON.parse(line))
    .then((result) => JSON.stringify({ result }, whole))
    .catch((error) => JSON.stringify({ error: describe(error) }, whole));
  line = "";
  writeFileSync(4, `${text}\n`);
}
process.exit();
