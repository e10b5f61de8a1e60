// Debounces typing, so that the server is asked only after a pause.

import { useEffect, useState } from "react";

export const SETTLE_MS = 300;

/** The text as it was at the last pause. */
export function useSettled(text: string): string {
  const [settled, setSettled] = useState(text);
  useEffect(() => {
    const timer = setTimeout(setSettled, SETTLE_MS, text);
    return () => clearTimeout(timer);
  }, [text]);
  return settled;
}
