// Converts between the text typed into a field and its value. No text is refused, so none is lost.

import { JsonError, print, tryParse } from "../json/text";
import { Digits, fromPlain, type Kind, kindOf, type Value } from "../json/value";
import { parseAmount } from "./amounts";

const takesOnlyText = (kinds: Kind[]) => kinds.length === 1 && kinds[0] === "string";

/** Parses JSON of a kind that the field takes, or a number such as $1,000. Anything else stays text. */
export function valueOfTyped(text: string, kinds: Kind[]): Value {
  const value = takesOnlyText(kinds) ? text : tryParse(text);
  if (value instanceof JsonError && kinds.includes("number") && !kinds.includes("string")) {
    return fromPlain(parseAmount(text, "dollars") ?? text);
  }
  if (value instanceof JsonError || value === text) return text;
  const kind = kindOf(value);
  if (!kinds.includes("string")) {
    return !kinds.length || kinds.includes(kind) || kind === "string" || kind === "null" ? value : text;
  }
  // Where text is expected, quotes are a part of it, unless they keep it from being read as something else.
  if (typeof value === "string") return valueOfTyped(value, kinds) === value ? text : value;
  return kinds.includes(kind) ? value : text;
}

/** In a list that takes only text, a number is text as it was typed, so that 1.10 does not become 1.1. */
export function withTextItems(value: Value): Value {
  return Array.isArray(value) ? value.map((item) => (item instanceof Digits ? item.text : item)) : value;
}

/** The text that shows a value. A string is quoted only if it would otherwise be read as something else. */
export function typedOfValue(value: Value, kinds: Kind[]): string {
  return typeof value === "string" && valueOfTyped(value, kinds) === value ? value : print(value);
}

/** The message for text that looks like a list or an object, but is not valid JSON. */
export function nearMiss(text: string, kinds: Kind[]): string | undefined {
  const value = !takesOnlyText(kinds) && /^\s*(\[|\{(?!\{))/.test(text) && tryParse(text);
  return value instanceof JsonError ? `This is not JSON, so it is kept as text. ${value.message}` : undefined;
}
