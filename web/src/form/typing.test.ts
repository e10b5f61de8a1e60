import { expect, test } from "vitest";
import { oneLine } from "../json/text";
import type { Kind } from "../json/value";
import { nearMiss, typedOfValue, valueOfTyped } from "./typing";

test.each<[string, Kind[], string]>([
  ["42", [], "42"],
  ['"42"', [], '"42"'],
  ["42", ["string"], '"42"'],
  ["007", [], '"007"'],
  ["{{input.n}}", ["number"], '"{{input.n}}"'],
  ["true", ["string", "boolean"], "true"],
  ["1.10", ["string", "array"], '"1.10"'],
  ['"a b"', ["string", "array"], '"\\"a b\\""'],
  ['"[1]"', ["string", "array"], '"[1]"'],
  ["[1]", ["string", "number"], '"[1]"'],
])("%s in a field of %j is %s, and shows as it was typed", (typed, kinds, json) => {
  const value = valueOfTyped(typed, kinds);
  expect([oneLine(value), typedOfValue(value, kinds)]).toEqual([json, typed]);
});

test("a broken object is pointed out, and a template is not", () => {
  expect(nearMiss('{"a": }', [])).toMatch("kept as text");
  expect(nearMiss("{{input}}", [])).toBeUndefined();
});
