// As much of JSON Schema as it takes to choose an input for a field. Judging a value is left to the server.

import type { Kind } from "../json/value";

export interface Schema {
  $ref?: string;
  type?: string | string[];
  enum?: unknown[];
  anyOf?: Schema[];
  oneOf?: Schema[];
  properties?: Record<string, Schema>;
  additionalProperties?: boolean | Schema;
  required?: string[];
  items?: Schema;
  title?: string;
  description?: string;
  default?: unknown;
  examples?: unknown[];
  pattern?: string;
}

const MAX_REFERENCES = 8; // A schema may refer to itself.

/** Follows references, and passes over the choice of null. What the field says of itself comes first. */
export function resolve(given: Schema | undefined, root: Schema, depth = 0): Schema {
  const { $ref, ...own } = given ?? {};
  if (depth > MAX_REFERENCES) return {};
  if (typeof $ref === "string") {
    const keys = $ref.split("/").slice(1);
    const target = keys.reduce<unknown>(
      (at, key) => (at as Record<string, unknown> | undefined)?.[key],
      root,
    );
    return { ...resolve(target as Schema, root, depth + 1), title: undefined, ...own };
  }
  const choices = (own.anyOf ?? own.oneOf)?.filter((choice) => choice.type !== "null");
  if (!choices) return own;
  const { anyOf: _, oneOf: __, ...rest } = own;
  const resolved = choices.map((choice) => resolve(choice, root, depth + 1));
  return resolved.length === 1 ? { ...resolved[0], ...rest } : { ...rest, anyOf: resolved };
}

/** The kinds of value that a resolved schema names. None means any. */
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
