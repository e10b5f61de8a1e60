// Restores a page's filters, tab and scroll position after Back or a reload.

import { type RefObject, useEffect, useLayoutEffect, useRef, useState } from "react";
import { useLocation, useNavigate, useNavigationType } from "react-router";

/** Keeps text in the URL's query string. Changing the text adds no history entry. */
export function useQueryText(name: string): [string, (text: string) => void] {
  const { search, key, state } = useLocation();
  const navigate = useNavigate();
  const isReplaced = useNavigationType() === "REPLACE";
  const given = new URLSearchParams(search).get(name) ?? "";
  // The router updates too slowly for a field that is being typed in, so the text is also kept in state.
  const [kept, setKept] = useState({ text: given, key });
  if (kept.key !== key) setKept({ text: isReplaced ? kept.text : given, key });

  function keep(text: string) {
    setKept({ text, key });
    const query = new URLSearchParams(location.search);
    if (text) query.set(name, text);
    else query.delete(name);
    navigate({ search: `?${query}` }, { replace: true, state });
  }
  return [kept.text, keep];
}

const lastSearches = new Map<string, string>();
const offsetsPx = new Map<string, number>();

/** Remembers this page's query string, for `returnTo`. */
export function useRememberedQuery(): void {
  const { pathname, search } = useLocation();
  useEffect(() => void lastSearches.set(pathname, search), [pathname, search]);
}

/** Returns the props of a link back to a list, in the state in which the user left it. */
export function returnTo(address: string) {
  const [pathname = ""] = address.split("?");
  const search = lastSearches.get(pathname);
  return { to: search === undefined ? address : pathname + search, state: { isReturn: true } };
}

/** Restores an element's scroll position when the user returns to its page, and returns that offset. */
export function useScrollMemory(name: string, element: RefObject<HTMLElement | null>): number {
  const { pathname, search, state } = useLocation();
  const isReturn = useNavigationType() === "POP" || state?.isReturn;
  const place = useRef("");
  place.current = `${name} ${pathname}${search}`;
  const [offsetPx] = useState((isReturn && offsetsPx.get(place.current)) || 0);
  useLayoutEffect(() => {
    const scroller = element.current;
    scroller?.scrollTo(0, offsetPx);
    return () => void offsetsPx.set(place.current, scroller?.scrollTop ?? 0);
  }, [element, offsetPx]);
  return offsetPx;
}
