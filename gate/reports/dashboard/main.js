// Keeps the page in step with the address and the keyboard.

/** The second click of a double click must not land on whatever the first one opened or uncovered. */
function ignoreSecondClicks(dialog) {
  let wasOpen = false;
  function filter(event) {
    if (event.type === "mousedown" && event.detail < 2) wasOpen = dialog.open;
    if (event.detail < 2 || wasOpen === dialog.open) return;
    event.preventDefault();
    event.stopPropagation();
  }
  for (const type of ["mousedown", "click"]) addEventListener(type, filter, true);
}

function start(run) {
  const dialog = byId("case");
  const list = new CaseList(run, change);
  let opened = null;
  let beforeTyping = null; // the address, while a search is being typed

  /** Each change is one step in the browser's history, and so is a whole search. */
  function change(changes) {
    const [from, to] = [address(currentView()), address({ ...currentView(), ...changes })];
    if (to === from) return;
    const typing = Object.keys(changes).join() === "q" && to !== beforeTyping;
    history[typing && beforeTyping ? "replaceState" : "pushState"](null, "", to);
    beforeTyping = typing ? (beforeTyping ?? from) : null;
    show();
  }

  function show() {
    const view = currentView();
    list.show(view);
    if (view.case) return open(view.case);
    if (!dialog.open) return;
    dialog.close();
    list.focus(Math.max(0, list.shown.indexOf(opened)));
  }

  /** For a link, a reload, Back and Forward. */
  function followAddress() {
    const [view, listed] = [currentView(), list.shown];
    beforeTyping = null;
    show();
    if (list.shown !== listed && [...FILTERS, "sort"].some((name) => view[name]))
      byId("cases").scrollIntoView();
  }

  function open(id) {
    opened = run.cases.find((item) => item.id === id);
    const place = list.shown.indexOf(opened);
    fill(byId("case-title"), clip(id, 500));
    fill(byId("place"), place >= 0 && `${number(place + 1)} of ${number(list.shown.length)}`);
    fill(
      byId("case-body"),
      opened ? caseView(opened, run.suite) : el("p", "This run has no case with that id."),
    );
    byId("previous").ariaDisabled = place <= 0;
    byId("next").ariaDisabled = place + 1 >= list.shown.length;
    const stepping = dialog.open && document.activeElement.matches("#previous, #next");
    if (!dialog.open) dialog.showModal();
    byId("case-body").scrollTop = 0;
    if (!stepping) byId("case-body").focus();
  }

  const close = () => change({ case: "" });

  function step(by) {
    if (!dialog.open) return list.step(by);
    const neighbour = list.shown[list.shown.indexOf(opened) + by];
    if (neighbour) change({ case: neighbour.id });
  }

  function goToCases() {
    byId("cases").scrollIntoView();
    (byId("rows").querySelector("a") ?? control("q")).focus({ preventScroll: true });
  }

  function goToSearch() {
    close();
    control("q").focus();
  }

  function onKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    const { key, target } = event;
    const [onRow, inSearch] = [target.matches(".row"), target === control("q")];
    if (key === "Escape" && dialog.open) close();
    else if (inSearch && (key === "Enter" || key === "ArrowDown")) list.focus(0);
    else if (key === "/" && !inSearch) goToSearch();
    else if (inSearch || target.matches("select")) return;
    else if (key === "j" || (onRow && key === "ArrowDown")) step(1);
    else if (key === "k" || (onRow && key === "ArrowUp")) step(-1);
    else return;
    event.preventDefault();
  }

  addEventListener("hashchange", followAddress);
  addEventListener("keydown", onKey);
  ignoreSecondClicks(dialog);
  control("q").onblur = () => (beforeTyping = null);
  byId("overview").onclick = ({ target }) =>
    target.closest(".jump") && setTimeout(() => (show(), goToCases()));
  byId("skip").onclick = goToCases;
  byId("previous").onclick = () => step(-1);
  byId("next").onclick = () => step(1);
  byId("close").onclick = dialog.oncancel = close;
  dialog.onmousedown = (event) => {
    if (event.target !== dialog) return; // else it is the backdrop
    event.preventDefault(); // which would take the focus from the row
    close();
  };

  offerThemes();
  showOverview(run);
  byId("page").hidden = false;
  byId("loading").hidden = true;
  followAddress();
  setTimeout(prepareSearch, 50, run.cases);
}

try {
  start(readRun());
} catch (error) {
  const problem = `This browser could not show the report (${error.message}). run.json holds the same results.`;
  set(byId("loading"), { hidden: false, textContent: problem });
  throw error;
}
