import { expect, test } from "vitest";
import { oneLine } from "../json/text";
import { asFields, fromPlain } from "../json/value";
import { Edit } from "./edits";

const of = (plain: object) => asFields(fromPlain(plain));

function editing(initial: object) {
  const edit = new Edit(of(initial));
  return (wanted: object, stored: object) => JSON.parse(oneLine(edit.merge(of(wanted), of(stored))));
}

test("only the fields that were edited are sent", () => {
  expect(editing({ a: 1, b: 1, c: 1 })({ a: 2, b: 1, d: 2 }, { a: 1, b: 9, c: 1, e: 9 })).toEqual({
    changes: { fields: { a: 2, d: 2 }, removed: ["c"], expected: { a: 1, c: 1, d: null } },
    clashes: [],
  });
});

test("each value that another person gave an edited field clashes once", () => {
  const merge = editing({ a: 1 });
  const stored = [{ a: 8 }, { a: 8 }, { a: 9 }, {}];
  expect(stored.map((each) => merge({ a: 2 }, each).clashes)).toEqual([["a"], [], ["a"], ["a"]]);
});

test("a save whose reply was lost can be repeated or taken back", () => {
  const merge = editing({ a: 1 });
  merge({ a: 2 }, { a: 1 });
  expect(merge({ a: 2 }, { a: 2 })).toMatchObject({ changes: { expected: {} }, clashes: [] });
  expect(merge({ a: 1 }, { a: 2 })).toMatchObject({ changes: { fields: { a: 1 } }, clashes: [] });
});
