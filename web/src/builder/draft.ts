// The definition that is being edited, with its undo history.

import { useReducer } from "react";
import type { Value } from "../json/value";

const MAX_HISTORY = 200;
const PAUSE_MS = 1000;

export type Format = "JSON" | "YAML";

/** The whole definition as it was typed in a text view. */
export interface Typed {
  format: Format;
  text: string;
  /** True until the text has been read into the draft's value. */
  isUnread: boolean;
  /** Why the text cannot be parsed. */
  fault?: Error;
}

/** One entry of the history. It includes the typed text, so that Undo and Redo keep it with its error. */
interface State {
  value: Value;
  typed?: Typed;
}

interface History {
  past: State[];
  now: State;
  future: State[];
  last?: { topic: string; atMs: number };
}

type Change = (state: State) => State;
type Action = "undo" | "redo" | { amend: Change } | { change: Change; topic?: string; atMs: number };

function reduce(history: History, action: Action): History {
  const { past, now, future, last } = history;
  if (action === "undo") {
    const previous = past.at(-1);
    return previous ? { past: past.slice(0, -1), now: previous, future: [now, ...future] } : history;
  }
  if (action === "redo") {
    const [next, ...later] = future;
    return next ? { past: [...past, now], now: next, future: later } : history;
  }
  if ("amend" in action) {
    return { past: past.map(action.amend), now: action.amend(now), future: future.map(action.amend), last };
  }
  const { change, topic, atMs } = action;
  const changed = change(now);
  if (changed === now) return history;
  // Text that was unfinished and has been typed over is not worth going back to.
  const isUnfinished = now.typed?.isUnread;
  const goesOn = last && last.topic === topic && atMs - last.atMs < PAUSE_MS;
  const isRepeat = isUnfinished && changed.typed && past.at(-1)?.value === now.value;
  const left = isUnfinished && changed.typed ? { value: now.value } : now;
  return {
    past: goesOn || isRepeat ? past : [...past.slice(-MAX_HISTORY), left],
    now: changed,
    future: [],
    last: topic === undefined ? undefined : { topic, atMs },
  };
}

function withValue(state: State, value: Value): State {
  return value === state.value ? state : { value };
}

/** The state after text is typed. An undefined outcome means that the text has not been parsed yet. */
function withText({ value }: State, format: Format, text: string, outcome?: Value | Error): State {
  return outcome === undefined || outcome instanceof Error
    ? { value, typed: { format, text, isUnread: true, fault: outcome } }
    : { value: outcome, typed: { format, text, isUnread: false } };
}

export type Draft = ReturnType<typeof useDraft>;

export function useDraft(initial: Value) {
  const [{ past, now, future }, dispatch] = useReducer(reduce, {
    past: [],
    now: { value: initial },
    future: [],
  });
  const record = (change: Change, topic?: string) => dispatch({ change, topic, atMs: Date.now() });
  return {
    ...now,
    /** Changes with one `topic` and no pause between them, such as typing, are undone as one. */
    change: (change: (value: Value) => Value, topic?: string) =>
      record((state) => withValue(state, change(state.value)), topic),
    /** Applies a change that the user cannot undo, by making it in every entry of the history. */
    amend: (change: (value: Value) => Value) =>
      dispatch({
        amend: (state) =>
          state.typed?.isUnread
            ? { ...state, value: change(state.value) }
            : withValue(state, change(state.value)),
      }),
    type: (format: Format, text: string, outcome?: Value | Error) =>
      record((state) => withText(state, format, text, outcome), "text"),
    /** Records the result of parsing text that was typed earlier, unless that text has been typed over. */
    resolve: (typed: Typed, outcome: Value | Error) =>
      dispatch({
        amend: (state) =>
          state.typed === typed ? withText(state, typed.format, typed.text, outcome) : state,
      }),
    undo: past.length ? () => dispatch("undo") : undefined,
    redo: future.length ? () => dispatch("redo") : undefined,
  };
}
