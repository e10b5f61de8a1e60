// Keeps a person's place on a page, through Back and a reload: its filters, its tab and how far it is scrolled.

import { type RefObject, useEffect, useLayoutEffect, useRef, useState } from "react";
import { useLocation, useNavigate, useNavigationType } from "react-router";

/** Text that is kept in the address's query, where a change to it makes no step in the history. */
export function useQueryText(name: string): [string, (text: string) => void] {
  const { search, key, state } = useLocation();
  const navigate = useNavigate();
  const isReplaced = useNavigationType() === "REPLACE";
  const given = new URLSearchParams(search).get(name) ?? "";
  // The router answers too late for a field that is being typed in, so the text has state of its own.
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

/** Notes this page's query, for `returnTo`. */
export function useRememberedQuery(): void {
  const { pathname, search } = useLocation();
  useEffect(() => void lastSearches.set(pathname, search), [pathname, search]);
}

/** The props of a link back to a list, as that list was left. */
export function returnTo(address: string) {
  const [pathname = ""] = address.split("?");
  const search = lastSearches.get(pathname);
  return { to: search === undefined ? address : pathname + search, state: { isReturn: true } };
}

/** Scrolls an element to where it was, on a return to its page. Returns that offset. */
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
