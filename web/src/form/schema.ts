// Reads as much of JSON Schema as is needed to choose a field's input. The server validates values.

import { asFields, fromPlain, type Kind, NO_FIELDS, type Value } from "../json/value";

export interface Schema {
  $ref?: string;
  type?: string | string[];
  enum?: unknown[];
  allOf?: Schema[];
  anyOf?: Schema[];
  oneOf?: Schema[];
  properties?: Record<string, Schema>;
  additionalProperties?: boolean | Schema;
  required?: string[];
  items?: Schema;
  description?: string;
  default?: unknown;
  examples?: unknown[];
  pattern?: string;
  format?: string;
}

const MAX_REFERENCES = 8; // A schema may refer to itself.

const BLANKS = asFields(fromPlain({ array: [], string: "", boolean: false, number: 0 }));
const LISTS = ["enum", "allOf", "anyOf", "oneOf", "required", "examples"];

/** Drops keywords whose value is of the wrong kind, because a draft's schema may hold anything. */
function usable(given: unknown): Schema {
  const fits = ([keyword, value]: [string, unknown]) => {
    if (keyword === "properties") return typeof value === "object" && value !== null;
    if (keyword === "description") return typeof value === "string";
    return !LISTS.includes(keyword) || Array.isArray(value);
  };
  return Object.fromEntries(Object.entries(given ?? {}).filter(fits));
}

/** Follows references, and ignores null in a union. The field's own keywords override its target's. */
export function resolve(given: Schema | undefined, root: Schema, depth = 0): Schema {
  const { $ref, allOf, ...own } = usable(given);
  if (depth > MAX_REFERENCES) return {};
  if (allOf?.length === 1) return { ...resolve(allOf[0], root, depth + 1), ...own };
  if (typeof $ref === "string") {
    const keys = $ref.split("/").slice(1);
    const target = keys.reduce<unknown>(
      (at, key) => Object.getOwnPropertyDescriptor(at ?? {}, key)?.value,
      root,
    );
    return { ...resolve(target as Schema, root, depth + 1), ...own };
  }
  const choices = (own.anyOf ?? own.oneOf)?.filter((choice) => usable(choice).type !== "null");
  if (!choices) return own;
  const { anyOf: _, oneOf: __, ...rest } = own;
  const resolved = choices.map((choice) => resolve(choice, root, depth + 1));
  return resolved.length === 1 ? { ...resolved[0], ...rest } : { ...rest, anyOf: resolved };
}

/** The kinds of value that a resolved schema names. An empty list means any kind. */
export function kindsOf(schema: Schema): Kind[] {
  const named = (schema.anyOf ?? [schema]).flatMap((choice) => choice.type ?? []);
  const kinds = named.filter((type) => type !== "null").map((type) => (type === "integer" ? "number" : type));
  return [...new Set(kinds)] as Kind[];
}

/** The choices of a union whose objects are told apart by their `type`, such as steps and triggers. */
export function variantsOf(schema: Schema): Map<string, Schema> {
  const tagged = (schema.anyOf ?? []).map((choice) => [choice.properties?.type?.enum?.[0], choice] as const);
  return new Map(tagged.filter((entry): entry is [string, Schema] => typeof entry[0] === "string"));
}

/** A form's initial value: the schema's defaults, including those inside its required objects. */
export function startingValue(given: Schema | undefined, root: Schema, depth = 0): Value {
  const schema = resolve(given, root);
  if (schema.default !== undefined) return fromPlain(schema.default);
  if (depth > MAX_REFERENCES) return NO_FIELDS;
  const kinds = kindsOf(schema);
  if (kinds.length && !kinds.includes("object")) return BLANKS.get(kinds[0] as Kind) ?? null;
  const begun = Object.entries(schema.properties ?? {}).filter(([name, part]) => {
    const { default: preset = null, properties } = resolve(part, root);
    return preset !== null || (properties && schema.required?.includes(name));
  });
  return new Map(begun.map(([name, part]) => [name, startingValue(part, root, depth + 1)]));
}
