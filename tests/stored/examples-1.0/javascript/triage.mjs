// Sorts a support ticket into a queue. It reads a case from each line of stdin and prints a reply for it.
import { createInterface } from "node:readline";

const QUEUES = {
  billing: /invoice|charge|refund/i,
  access: /password|log ?in|locked/i,
  bug: /crash|error|blank/i,
};

function triage(ticket) {
  const queue = Object.keys(QUEUES).find((name) => QUEUES[name].test(ticket)) ?? "general";
  return { queue, urgent: /urgent|everyone|twice/i.test(ticket) };
}

for await (const line of createInterface({ input: process.stdin })) {
  const { input } = JSON.parse(line);
  console.log(JSON.stringify({ output: JSON.stringify(triage(input)) }));
}
