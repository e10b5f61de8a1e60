// The light or dark theme, which follows the system until the user chooses one.

import { Store } from "../api/store";

const KEY = "stepwell:theme";
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

export const isDark = new Store(false);

function apply(): void {
  const theme = localStorage.getItem(KEY) ?? (systemIsDark.matches ? "dark" : "light");
  document.documentElement.dataset.theme = theme;
  isDark.set(theme === "dark");
}

export function followTheme(): void {
  systemIsDark.addEventListener("change", apply);
  apply();
}

export function switchTheme(): void {
  if (isDark.get() !== systemIsDark.matches) localStorage.removeItem(KEY);
  else localStorage.setItem(KEY, isDark.get() ? "light" : "dark");
  apply();
}
