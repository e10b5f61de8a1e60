// The server, database and token that this page uses.

import { Store } from "./store";

/** The path under which the app is mounted, with no slash at its end. */
export const prefix = new URL(document.baseURI).pathname.slice(0, -1);
/** The database's name, which is fixed for the life of the page. */
export const dbName = new URLSearchParams(location.search).get("dbName") ?? undefined;

const KEY = `stepwell:token:${prefix}`;

/** The API token. It is null once the server has refused it. */
export const token = new Store(localStorage.getItem(KEY));
export const isReachable = new Store(true);

export function keepToken(given: string | null): void {
  if (given) localStorage.setItem(KEY, given);
  else localStorage.removeItem(KEY);
  token.set(given);
}

/** Updates the token when another tab stores or removes one. */
export function followStoredToken(): void {
  addEventListener("storage", () => token.set(localStorage.getItem(KEY)));
}

export function openDatabase(name: string, address = `${prefix}/`): void {
  const url = new URL(address, location.origin);
  url.searchParams.set("dbName", name);
  location.assign(url);
}
