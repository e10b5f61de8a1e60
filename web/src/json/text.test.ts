import { expect, test } from "vitest";
import { readPath, spellPath } from "./paths";
import { oneLine, parse, print } from "./text";
import { get, set } from "./value";

test.each([
  '{"id": 7615917337495251231, "ratio": 1.0, "tiny": 1e-400, "zero": -0}',
  '{"2": "b", "1": "a", "__proto__": {"constructor": null}, "": []}',
  '["\\u0000\\"\\\\", "é😀", true, false, null, {}, [[]]]',
])("%s comes back as it was written", (text) => {
  expect(oneLine(parse(print(parse(text), "", 0)))).toBe(text);
});

test.each([
  ['{"a": 1,\n "a": 2}', 'Line 2: the key "a" is written twice'],
  ['{"a": 1 "b": 2}', 'Line 1: comma expected at "b"'],
  ["[1,]", "value expected"],
  ["// no\n1", "invalid comment"],
  ["007", "end of file expected"],
  ["", "value expected at the end"],
  ["[".repeat(100_000), "nested too deeply"],
])("text that is not JSON is refused with its place (%#)", (text, message) => {
  expect(() => parse(text)).toThrow(message);
});

test("a change leaves the original, and shares what it does not touch", () => {
  const before = parse('{"a": [1, 2], "b": {"c": 3}}');
  const after = set(set(before, ["a", 0], undefined), ["d", "e"], "new");

  expect(oneLine(before)).toBe('{"a": [1, 2], "b": {"c": 3}}');
  expect(oneLine(after)).toBe('{"a": [2], "b": {"c": 3}, "d": {"e": "new"}}');
  expect(get(after, "b")).toBe(get(before, "b"));
});

test("a path is read as it is spelt", () => {
  const path = ["steps", 2, "headers", 'a.b["c"]', "x-y"];
  expect(readPath(spellPath(path))).toEqual(path);
});
