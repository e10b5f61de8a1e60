// The input for a name that others refer to, such as a key or a step's id.

import {
  type KeyboardEvent,
  useEffect,
  useEffectEvent,
  useId,
  useLayoutEffect,
  useRef,
  useState,
} from "react";
import { useForm } from "./context";
import { aria, type Wiring } from "./Frame";

interface NameInputProps {
  name: string;
  rename: (name: string) => void;
  /** Returns why that name cannot be used, or undefined if it can. */
  refusalOf: (name: string) => string | undefined;
  wiring: Wiring;
  /** Whether the name is new. If so, the input takes the focus, with its text selected to be typed over. */
  isNew?: boolean;
}

/**
 * The input renames only when the user leaves it, since a half-typed name may be taken. A refused name stays
 * on
 * screen with the reason, and keeps its form from being submitted or saved.
 */
export function NameInput({ name, rename, refusalOf, wiring, isNew }: NameInputProps) {
  const input = useRef<HTMLInputElement>(null);
  const refusalId = useId();
  const [typed, setTyped] = useState<{ text: string; over: string }>();
  const text = typed?.over === name ? typed.text : name;
  const isHeld = text !== name;
  const refusal = isHeld ? refusalOf(text) : undefined;

  const { noteHeldInput } = useForm();
  useLayoutEffect(() => (isHeld ? noteHeldInput(refusal) : undefined), [isHeld, refusal, noteHeldInput]);
  useEffect(() => {
    if (!isNew) return;
    input.current?.focus();
    input.current?.select();
  }, [isNew]);

  function commit() {
    if (refusal) return;
    if (isHeld) rename(text);
    setTyped(undefined);
  }
  // If the user left the input while its name was taken, the rename happens as soon as the name is free.
  const commitIfLeft = useEffectEvent(() => document.activeElement === input.current || commit());
  useLayoutEffect(() => void (isHeld && !refusal && commitIfLeft()), [isHeld, refusal]);

  function onKeyDown(event: KeyboardEvent) {
    const shortcut = (event.ctrlKey || event.metaKey) && event.key.toLowerCase();
    // Enter would submit a form whose row has no value yet.
    if (event.key === "Enter") event.preventDefault();
    if (event.key === "Enter" || shortcut === "s") commit();
    else if (event.key === "Escape" && isHeld) {
      event.preventDefault(); // Escape would also close a dialog.
      setTyped(undefined);
    }
    // The typed text is not in the draft yet, so Undo must act on the input and not on the draft.
    else if (shortcut && isHeld) event.stopPropagation();
  }
  return (
    <>
      <input
        {...aria(refusal ? { ...wiring, isInvalid: true, describedBy: refusalId } : wiring)}
        ref={input}
        className="mono"
        autoComplete="off"
        spellCheck={false}
        size={text.length + 1}
        value={text}
        onChange={(event) => setTyped({ text: event.target.value, over: name })}
        onBlur={commit}
        onKeyDown={onKeyDown}
      />
      {refusal && (
        <p id={refusalId} className="finding" data-status="failed">
          {refusal}
        </p>
      )}
    </>
  );
}
