// Tracks which inputs of a form hold typed text that is not in the form's value yet.

import { useCallback, useState } from "react";
import type { NoteHeldInput } from "./context";

export function useHeldInputs() {
  const [held, setHeld] = useState<{ refusal?: string }[]>([]);
  const noteHeldInput = useCallback<NoteHeldInput>((refusal) => {
    const input = { refusal };
    setHeld((all) => [...all, input]);
    return () => setHeld((all) => all.filter((each) => each !== input));
  }, []);
  return { noteHeldInput, isHeld: held.length > 0, refusal: held.find((input) => input.refusal)?.refusal };
}
