// The light or dark theme: the system's, unless the reader has chosen the other.

const THEME_KEY = "gate-theme";

function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null; // a sandboxed page has no storage
  }
}

function offerThemes() {
  const { dataset } = document.documentElement;
  const dark = matchMedia("(prefers-color-scheme: dark)");
  const system = () => (dark.matches ? "dark" : "light");
  const other = () => ((dataset.theme || system()) === "dark" ? "light" : "dark");
  const label = () => fill(byId("theme"), `${sentence(other())} theme`);
  dataset.theme = withStorage((storage) => storage.getItem(THEME_KEY)) ?? "";
  byId("theme").onclick = () => {
    dataset.theme = other() === system() ? "" : other();
    withStorage((storage) => storage.setItem(THEME_KEY, dataset.theme));
    label();
  };
  dark.onchange = label;
  label();
}
