import { forgetColours } from "./surface.js";

const THEME_KEY = "camswarm-theme";
const prefersDark = matchMedia("(prefers-color-scheme: dark)");

/** @type {(use: (storage: Storage) => void) => void} */
function withStorage(use) {
  try {
    use(localStorage);
  } catch {
    // A notebook's frame has no storage, so there the theme lasts only as long as the page.
  }
}

/**
 * Takes up the theme that was last chosen, and calls `restyle` whenever the system's changes.
 * @type {(restyle: () => void) => void}
 */
export function restoreTheme(restyle) {
  withStorage((storage) => {
    const theme = storage.getItem(THEME_KEY);
    if (theme) document.documentElement.dataset.theme = theme;
  });
  prefersDark.addEventListener("change", () => {
    forgetColours();
    restyle();
  });
}

export function switchTheme() {
  const { dataset } = document.documentElement;
  const theme = (dataset.theme ?? (prefersDark.matches ? "dark" : "light")) === "dark" ? "light" : "dark";
  dataset.theme = theme;
  withStorage((storage) => storage.setItem(THEME_KEY, theme));
  forgetColours();
}
