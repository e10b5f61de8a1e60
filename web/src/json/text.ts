// Converts between values and JSON text, with nothing lost either way.

import { type ParseErrorCode, printParseErrorCode, visit } from "jsonc-parser";
import { Digits, fromPlain, type Value } from "./value";

const MAX_NESTING = 300; // This is above any server's limit, and well within the stack.
const INLINE_LENGTH = 72;
const ODD_SPACE = /[\u00a0\u2000-\u200b\u2028\u2029\u202f\u2060\u3000\ufeff]/;

export class JsonError extends Error {
  constructor(
    fault: string,
    readonly offset: number,
    line: number,
  ) {
    super(`Line ${line + 1}: ${fault}`);
  }
}

/** Replaces the unusual spaces that a web page, a chat or an editor adds with plain ones, outside strings. */
export function withPlainSpaces(text: string): string {
  if (!ODD_SPACE.test(text)) return text;
  let isInString = false;
  return text.replace(new RegExp(`\\\\.|"|${ODD_SPACE.source}`, "g"), (token) => {
    if (token === '"') isInString = !isInString;
    return isInString || !ODD_SPACE.test(token) ? token : " ";
  });
}

function faultOf(code: ParseErrorCode, before: string, token: string): string {
  if (/[“”„]|^[‘’]/.test(token) && !/^".*"$/.test(token))
    return `JSON needs straight quotes ("), not the curly ones at ${token}`;
  if (token.startsWith("'")) return `JSON needs double quotes, not the single ones at ${token}`;
  if (/^\/[/*]/.test(token)) return "JSON cannot hold comments";
  if (/^[\]}]$/.test(token) && before.trimEnd().endsWith(",")) return `remove the comma before ${token}`;
  const fault = printParseErrorCode(code).replace(/(?<=[a-z])(?=[A-Z])/g, " ");
  return `${fault.toLowerCase()} at ${token || "the end"}`;
}

export function parse(given: string): Value {
  const text = withPlainSpaces(given);
  const top: Value[] = [];
  const open: (Value[] | Map<string, Value>)[] = [top];
  let key = "";
  const add = (value: Value) => {
    const parent = open.at(-1);
    if (parent instanceof Map) parent.set(key, value);
    else parent?.push(value);
  };
  const begin = (value: Value[] | Map<string, Value>, offset: number, line: number) => {
    add(value);
    if (open.push(value) > MAX_NESTING) throw new JsonError("this is nested too deeply", offset, line);
  };
  visit(
    text,
    {
      onObjectBegin: (offset, _, line) => begin(new Map(), offset, line),
      onArrayBegin: (offset, _, line) => begin([], offset, line),
      onObjectEnd: () => void open.pop(),
      onArrayEnd: () => void open.pop(),
      onObjectProperty(name, offset, _, line) {
        key = name;
        if ((open.at(-1) as Map<string, Value>).has(name)) {
          throw new JsonError(`the key "${name}" is written twice`, offset, line);
        }
      },
      onLiteralValue: (value, offset, length) =>
        add(typeof value === "number" ? new Digits(text.slice(offset, offset + length)) : value),
      onError(code, offset, length, line) {
        const token = text.slice(offset, offset + Math.min(length, 30));
        throw new JsonError(faultOf(code, text.slice(0, offset), token), offset, line);
      },
    },
    { disallowComments: true },
  );
  return top[0] ?? null;
}

export function tryParse(text: string): Value | JsonError {
  try {
    return parse(text);
  } catch (error) {
    if (error instanceof JsonError) return error;
    throw error;
  }
}

/** Prints a value as indented JSON, with short lists and objects on one line. */
export function print(value: Value, indent = "", inlineLength = INLINE_LENGTH): string {
  if (value instanceof Digits) return value.text;
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const deeper = `${indent}  `;
  const parts = Array.from(value.entries() as Iterable<[string | number, Value]>, ([key, part]) => {
    const text = print(part, deeper, inlineLength);
    return typeof key === "string" ? `${JSON.stringify(key)}: ${text}` : text;
  });
  const [left, right] = value instanceof Map ? "{}" : "[]";
  const fits = parts.reduce((length, part) => length + part.length + 2, 0) <= inlineLength;
  if (fits) return `${left}${parts.join(", ")}${right}`;
  return `${left}\n${deeper}${parts.join(`,\n${deeper}`)}\n${indent}${right}`;
}

/** Prints JSON on one line. It accepts a `Value`, a plain JavaScript value, or a mix of the two. */
export function oneLine(value: unknown): string {
  return print(fromPlain(value), "", Infinity);
}
