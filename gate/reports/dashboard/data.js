// The JSON in the page: the run, and what page_data.py worked out from it.

const pageData = JSON.parse(byId("page-data").textContent);
byId("page-data").remove();

function parseRun(json) {
  // Parsing would round a long integer, such as an order number in an input. The slower reviver keeps its digits.
  if (!JSON.rawJSON || !/[:,[]-?\d{16,}[,\]}]/.test(json)) return JSON.parse(json);
  return JSON.parse(json, (_, value, { source: digits }) =>
    Number.isInteger(value) && !Number.isSafeInteger(value) ? JSON.rawJSON(digits) : value,
  );
}

function readRun() {
  const run = parseRun(byId("run").textContent);
  byId("run").remove();
  run.cases.forEach((item, index) => (item.index = index));
  pageData.worst_first.forEach((index, rank) => (run.cases[index].rank = rank));
  for (const index of pageData.needs_look) run.cases[index].needsLook = true;
  for (const [index, changes] of Object.entries(pageData.differences)) run.cases[index].causes = changes;
  for (const [index, words] of Object.entries(pageData.failed_turns)) run.cases[index].failedTurn = words;
  for (const [words, indexes] of Object.entries(pageData.evidence))
    for (const index of indexes) run.cases[index].evidenceText = words;
  return run;
}
