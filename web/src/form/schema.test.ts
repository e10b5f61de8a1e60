import { expect, test } from "vitest";
import { oneLine } from "../json/text";
import { resolve, type Schema, startingValue } from "./schema";

test("a keyword of the wrong kind is passed over", () => {
  const schema = { required: true, enum: "a", properties: null, description: {}, anyOf: [null] };
  expect(resolve(schema as unknown as Schema, {})).toEqual({});
});

test.each<[Schema, string]>([
  [{ type: "array" }, "[]"],
  [
    { properties: { a: { default: false }, b: { default: null }, c: true as unknown as Schema } },
    '{"a": false}',
  ],
  [{ properties: { n: { default: 1 }, next: { $ref: "#" } } }, '{"n": 1}'],
  [
    { required: ["o"], properties: { o: { allOf: [{ properties: { n: { default: 1 } } }] } } },
    '{"o": {"n": 1}}',
  ],
])("a form begins with the defaults (%#)", (schema, text) => {
  expect(oneLine(startingValue(schema, schema))).toBe(text);
});
