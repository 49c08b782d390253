// The controls above the list. Each choice counts the cases that it would list, given the other filters.

const control = (name) => byId("filters").querySelector(`[name=${name}]`);

function buildFilters(run, change) {
  const present = (name) => [...tallied(run.cases, FACETS[name]).keys()].sort();
  const choices = (name, any, entries) => {
    const options = entries.map(([value, label]) => set(el("option"), { value, caption: clip(label, 60) }));
    set(fill(control(name), new Option(any, ""), options), { hidden: !options.length });
  };
  choices("change", "Any change", run.baseline ? Object.entries(CHANGE_NAMES) : []);
  choices(
    "tag",
    "Any tag",
    present("tag").map((tag) => [tag, tag]),
  );
  choices(
    "scorer",
    "Any scorer",
    present("scorer").map((key) => [key, key.replace(":", " by ")]),
  );
  fill(
    control("sort"),
    [...ORDERS].map(([key, [label]]) => new Option(label, key)),
  );
  for (const name of ["critical", "known", "flaky"])
    control(name).parentElement.hidden = !present(name).length;

  const statuses = present("status");
  const chip = ([status, label]) =>
    set(
      button(".chip", [label, " ", el("span")], () => change({ status })),
      { value: status },
    );
  const names = Object.entries({ ...STATUS_NAMES, error: "Errors" });
  fill(byId("statuses"), [["", "All"], ...names.filter(([status]) => statuses.includes(status))].map(chip));

  byId("filters").oninput = ({ target }) =>
    change({ [target.name]: target.type === "checkbox" ? target.checked && "1" : target.value });
  byId("clear").onclick = () => {
    change(Object.fromEntries(FILTERS.map((name) => [name, ""])));
    byId("statuses").firstChild.focus();
  };
}

/** `found` are the cases that match the search. */
function updateFilters(found, view) {
  for (const field of byId("filters").querySelectorAll("[name]")) {
    const wanted = view[field.name] ?? "";
    if (field.type === "checkbox") field.checked = Boolean(wanted);
    else if (field.value !== wanted) field.value = wanted;
  }
  const counter = (name) => {
    const cases = filtered(found, view, name);
    const counts = tallied(cases, FACETS[name]).set("", cases.length);
    return (value) => number(counts.get(value) ?? 0);
  };
  for (const name of ["change", "tag", "scorer"]) {
    const count = counter(name);
    for (const option of [...control(name).options].slice(1))
      option.text = `${option.caption} (${count(option.value)})`;
  }
  for (const name of ["look", "critical", "known", "flaky"]) fill(byId(`${name}-count`), counter(name)("1"));
  const count = counter("status");
  for (const chip of byId("statuses").children) {
    chip.ariaPressed = chip.value === (view.status ?? "");
    fill(chip.lastChild, count(chip.value));
  }
}
