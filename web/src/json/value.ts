// JSON as it was written. A plain object would round long integers, turn 1.0 into 1 and reorder numeric keys.

export class Digits {
  constructor(readonly text: string) {}
}

export type Fields = ReadonlyMap<string, Value>;
export type Value = null | boolean | string | Digits | readonly Value[] | Fields;
export type Path = readonly (string | number)[];
export type Kind = "null" | "boolean" | "string" | "number" | "array" | "object";

export const NO_FIELDS: Fields = new Map();

export function kindOf(value: Value): Kind {
  if (value === null) return "null";
  if (typeof value !== "object") return typeof value === "string" ? "string" : "boolean";
  return value instanceof Digits ? "number" : value instanceof Map ? "object" : "array";
}

// A draft may hold anything anywhere, so these functions treat a value of another kind as empty.
export const asFields = (value?: Value): Fields => (value instanceof Map ? value : NO_FIELDS);
export const asList = (value?: Value): readonly Value[] => (Array.isArray(value) ? value : []);
export const asText = (value?: Value): string =>
  typeof value === "string" ? value : value instanceof Digits ? value.text : "";

export function get(value: Value | undefined, ...path: Path): Value | undefined {
  return path.reduce((at, key) => (typeof key === "number" ? asList(at)[key] : asFields(at).get(key)), value);
}

/** Returns a copy with `part` at the path, sharing all that is unchanged. `undefined` removes the part. */
export function set(value: Value | undefined, path: Path, part: Value | undefined): Value {
  const [key, ...rest] = path;
  if (key === undefined) return part ?? null;
  const inner = rest.length ? set(get(value, key), rest, part) : part;
  if (typeof key === "number")
    return asList(value).toSpliced(key, 1, ...(inner === undefined ? [] : [inner]));
  return withField(asFields(value), key, inner);
}

/** For an object that has lost a field, the order of its keys with that field still among them. */
const formerOrders = new WeakMap<Fields, string[]>();

/** Sets or removes a field. A field that is emptied and typed again goes back to its former position. */
function withField(old: Fields, key: string, part: Value | undefined): Fields {
  const former = formerOrders.get(old);
  if (!former && part !== undefined) return new Map(old).set(key, part);
  const order = [...new Set([...(former ?? old.keys()), ...(part === undefined ? [] : [key])])];
  const fields = new Map<string, Value>();
  for (const name of order) {
    const kept = name === key ? part : old.get(name);
    if (kept !== undefined) fields.set(name, kept);
  }
  if (fields.size < order.length) formerOrders.set(fields, order);
  return fields;
}

/** Whether two values are equal. Key order counts, but 1.10 equals 1.1, since the server stores it so. */
export function equal(a: Value | undefined, b: Value | undefined): boolean {
  if (a === b) return true;
  if (a instanceof Digits && b instanceof Digits) {
    const areFractions = [a, b].every(({ text }) => /[.e]/i.test(text));
    return a.text === b.text || (areFractions && Number(a.text) === Number(b.text));
  }
  if (a instanceof Map && b instanceof Map) return equal([...a], [...b]);
  if (!Array.isArray(a) || !Array.isArray(b)) return false;
  return a.length === b.length && a.every((part, index) => equal(part, b[index]));
}

export function mapFields(value: Value, change: (part: Value, key: string) => Value): Value {
  return value instanceof Map ? new Map([...value].map(([key, part]) => [key, change(part, key)])) : value;
}

export function startsWith(path: Path, start: Path): boolean {
  return start.every((key, index) => key === path[index]);
}

/** Converts a plain JavaScript value to a `Value`. A field that is `undefined` is left out. */
export function fromPlain(plain: unknown): Value {
  if (typeof plain === "number" || typeof plain === "bigint") return new Digits(String(plain));
  if (typeof plain !== "object" || plain === null) return (plain ?? null) as Value;
  if (plain instanceof Digits || plain instanceof Map) return plain;
  if (Array.isArray(plain)) return plain.map(fromPlain);
  const entries = Object.entries(plain).filter(([, part]) => part !== undefined);
  return new Map(entries.map(([key, part]) => [key, fromPlain(part)]));
}
