// Input that is on screen but not in the draft yet: a name that is being typed, or text that has not been read.

import { InvalidError } from "@sdk/errors";
import { useEffect, useEffectEvent } from "react";
import { callExactly } from "../api/calls";
import { useHeldInputs } from "../form/held";
import { oneLine } from "../json/text";
import type { Value } from "../json/value";
import type { Draft, Typed } from "./draft";
import { SETTLE_MS } from "./settled";

export function useScreen(draft: Draft) {
  const { noteHeldInput, isHeld, refusal } = useHeldInputs();

  /** Has the server parse the YAML, so that it means the same here as in a file. */
  async function read(typed: Typed): Promise<Value | Error> {
    const body = oneLine({ text: typed.text });
    const outcome = await callExactly("POST /api/pipelines/from-yaml", { body }).catch((error) => {
      if (error instanceof InvalidError) return error;
      throw error;
    });
    draft.resolve(typed, outcome);
    return outcome;
  }
  const { typed } = draft;
  // If the server does not answer, the text stays unread, and `definition` asks again.
  const readSoon = useEffectEvent((typed: Typed) => void read(typed).catch(() => undefined));
  useEffect(() => {
    if (!typed?.isUnread || typed.fault) return;
    const timer = setTimeout(() => readSoon(typed), SETTLE_MS);
    return () => clearTimeout(timer);
  }, [typed]);

  return {
    noteHeldInput,
    /** Why a name that is being typed cannot be used. */
    refusal,
    isAheadOfDraft: isHeld || !!typed?.isUnread,
    /** Returns the definition that the screen shows, or throws if a name or the text is invalid. */
    async definition(): Promise<Value> {
      if (refusal) throw new Error(`Fix the name first. ${refusal}`);
      if (!typed?.isUnread) return draft.value;
      const outcome = typed.fault ?? (await read(typed));
      if (outcome instanceof Error) throw new Error(`Fix the ${typed.format} first: ${outcome.message}`);
      return outcome;
    },
  };
}
