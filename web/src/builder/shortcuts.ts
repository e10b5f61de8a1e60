// Keys that act on the whole page, with Ctrl or Cmd, while no dialog is open.

import { useEffect, useEffectEvent } from "react";

/**
 * Binds keys to actions. A capital letter needs Shift. A key whose action is undefined still does not reach
 * the browser.
 */
export function useShortcuts(actions: Record<string, (() => void) | undefined>): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    // AltGr, which types letters such as ś and ż, may come as Ctrl and Alt.
    if (!(event.ctrlKey || event.metaKey) || event.altKey || event.defaultPrevented) return;
    const key = event.shiftKey ? event.key.toUpperCase() : event.key.toLowerCase();
    if (!Object.hasOwn(actions, key) || document.querySelector("dialog[open]")) return;
    event.preventDefault();
    actions[key]?.();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent) => onKeyDown(event);
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  }, []);
}
