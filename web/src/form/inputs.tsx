// The inputs for one value.

import { useId, useLayoutEffect, useRef, useState } from "react";
import { oneLine } from "../json/text";
import { asText, fromPlain, get, kindOf, type Path, type Value } from "../json/value";
import { Editor } from "../ui/Editor";
import { completing, LINE, TEMPLATES, UNDO, VERBATIM } from "../ui/editing";
import { useForm } from "./context";
import { aria, type Wiring } from "./Frame";
import { kindsOf, type Schema } from "./schema";
import { nearMiss, typedOfValue, valueOfTyped, withTextItems } from "./typing";

interface InputProps {
  path: Path;
  schema: Schema;
  wiring: Wiring;
}

const PROSE = ["description", "message", "prompt", "system"];
const KIND_NAMES = {
  string: "text",
  boolean: "yes/no",
  array: "list",
  object: "object",
  number: "number",
  null: "null",
};

/**
 * An input for a value that is typed as text. Emptying it removes the field, or sets it to `blank` if that is
 * given.
 */
export function TypedInput({ path, schema, wiring, blank }: InputProps & { blank?: Value }) {
  const form = useForm();
  const value = get(form.value, ...path);
  const kinds = kindsOf(schema);
  const [typed, setTyped] = useState<{ text: string; value: Value | undefined }>();
  const show = (shown?: Value) => (shown === undefined ? "" : typedOfValue(shown, kinds));
  const text = typed && typed.value === value ? typed.text : show(value);
  const type = (text: string) => {
    const read = valueOfTyped(text, kinds);
    const value = !text ? blank : schema.items?.type === "string" ? withTextItems(read) : read;
    setTyped({ text, value });
    form.edit(path, value);
  };
  const sample = schema.default ?? schema.examples?.[0];
  const example =
    sample === undefined
      ? kinds.join() === "array"
        ? "[…]"
        : ""
      : `${sample === schema.default ? "" : "e.g. "}${show(fromPlain(sample))}`;
  const miss = nearMiss(text, kinds);
  const { pathsAt } = form;
  // The editor keeps its first completion function, but its path can change, as when its row is renamed.
  const latestPath = useRef(path);
  useLayoutEffect(() => {
    latestPath.current = path;
  });

  return (
    <div
      className="typed"
      data-kind={kinds.length !== 1 && value !== undefined ? KIND_NAMES[kindOf(value)] : undefined}
    >
      <Editor
        {...wiring}
        text={text}
        look={PROSE.includes(String(path.at(-1))) ? "prose" : "input"}
        example={example}
        onChange={type}
        extensions={[
          LINE,
          VERBATIM,
          pathsAt ? [TEMPLATES, completing(() => pathsAt(latestPath.current))] : UNDO,
        ]}
      />
      {miss && (
        <p className="finding" data-status="waiting">
          {miss}
        </p>
      )}
    </div>
  );
}

export function SelectInput({ path, schema, wiring }: InputProps) {
  const form = useForm();
  const value = get(form.value, ...path);
  const offered = schema.enum ?? [true, false];
  const choices = new Map(
    [...offered, ...(value === undefined ? [] : [value])].map((each) => [oneLine(each), fromPlain(each)]),
  );
  const name = (choice: unknown) => (typeof choice === "string" ? choice : oneLine(choice));
  return (
    <select
      {...aria(wiring)}
      value={value === undefined ? "" : oneLine(value)}
      onChange={(event) => form.edit(path, choices.get(event.target.value))}
    >
      <option value="">
        {(schema.default ?? null) === null ? "–" : `${name(schema.default)} (default)`}
      </option>
      {Array.from(choices, ([key, choice]) => (
        <option key={key} value={key}>
          {name(choice)}
        </option>
      ))}
    </select>
  );
}

/** A line of plain text, with `suggestions` to pick from. */
export function LineInput({ path, schema, wiring, suggestions }: InputProps & { suggestions?: string[] }) {
  const form = useForm();
  const id = useId();
  const sample = asText(fromPlain(schema.examples?.[0]));
  return (
    <>
      <input
        {...aria(wiring)}
        className="mono"
        list={suggestions && id}
        autoComplete="off"
        spellCheck={false}
        placeholder={asText(fromPlain(schema.default)) || (sample && `e.g. ${sample}`)}
        value={asText(get(form.value, ...path))}
        onChange={(event) => form.edit(path, event.target.value || undefined)}
      />
      <Suggestions id={id} values={suggestions ?? []} />
    </>
  );
}

export function Suggestions({ id, values }: { id: string; values: string[] }) {
  return (
    <datalist id={id}>
      {[...new Set(values)].map((value) => (
        <option key={value} value={value} />
      ))}
    </datalist>
  );
}
