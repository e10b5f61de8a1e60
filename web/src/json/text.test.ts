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
  ["[1,]", "remove the comma before ]"],
  ['{"a": 1,\r\n}', "Line 2: remove the comma before }"],
  ["{“name”: “p”}", "not the curly ones at “name”"],
  ['{"name”: 1}', "not the curly ones"],
  ["{'name': 1}", "not the single ones"],
  ["// no\n1", "cannot hold comments"],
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

test("pasted text may have a byte order mark, CRLF and odd spaces, which stay inside strings", () => {
  const pasted = '\ufeff{\r\n\u00a0\u00a0"a\\"":\u00a0"b\u00a0“c”"\u200b\r\n}\r\n';
  expect(parse(pasted)).toEqual(new Map([['a"', "b\u00a0“c”"]]));
});
