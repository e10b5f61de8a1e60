// The definition that is being edited, with its undo history.

import { useReducer } from "react";
import type { Value } from "../json/value";

const MAX_HISTORY = 200;
const PAUSE_MS = 1000;

interface History {
  past: Value[];
  value: Value;
  future: Value[];
  last?: { topic: string; atMs: number };
}

type Action = "undo" | "redo" | { change: (value: Value) => Value; topic?: string; atMs: number };

function reduce(history: History, action: Action): History {
  const { past, value, future, last } = history;
  if (action === "undo") {
    return past.length
      ? { past: past.slice(0, -1), value: past.at(-1) ?? null, future: [value, ...future] }
      : history;
  }
  if (action === "redo") {
    return future.length
      ? { past: [...past, value], value: future[0] ?? null, future: future.slice(1) }
      : history;
  }
  const { change, topic, atMs } = action;
  const changed = change(value);
  if (changed === value) return history;
  const goesOn = last && last.topic === topic && atMs - last.atMs < PAUSE_MS;
  return {
    past: goesOn ? past : [...past.slice(-MAX_HISTORY), value],
    value: changed,
    future: [],
    last: topic === undefined ? undefined : { topic, atMs },
  };
}

export type Draft = ReturnType<typeof useDraft>;

export function useDraft(initial: Value) {
  const [{ past, value, future }, dispatch] = useReducer(reduce, { past: [], value: initial, future: [] });
  return {
    value,
    /** Changes with one `topic` and no pause between them, such as typing, are undone as one. */
    change: (change: (value: Value) => Value, topic?: string) =>
      dispatch({ change, topic, atMs: Date.now() }),
    undo: past.length ? () => dispatch("undo") : undefined,
    redo: future.length ? () => dispatch("redo") : undefined,
  };
}
