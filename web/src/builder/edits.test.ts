import { expect, test } from "vitest";
import { oneLine } from "../json/text";
import { fromPlain, type Value } from "../json/value";
import { placeSteps, removeStep, renameStep } from "./edits";

const plain = (value: Value) => JSON.parse(oneLine(value));

test("a new id reaches the dependencies and templates that meant that step, and no others", () => {
  const definition = (id: string) => ({
    steps: [
      { id },
      {
        id: "a-b",
        dependsOn: [id],
        url: `steps.a {{steps.${id}.output ?? 'steps.a'}} {{input.steps.a}} {{steps.a-b}}`,
      },
      { id: "sees", steps: [{ id: "x", body: [`{{links.${id}}}`] }] },
      {
        id: "hides",
        items: `{{steps.${id}.output}}`,
        steps: [{ id: "a" }, { id: "y", dependsOn: ["a"] }],
        output: "{{steps.a}}",
      },
    ],
    output: { it: `{{steps.${id}.status}}` },
  });
  expect(plain(renameStep(fromPlain(definition("a")), 0, "z"))).toEqual(definition("z"));
});

test("a step that is removed is no longer depended on", () => {
  const steps = [{ id: "a" }, { id: "b", dependsOn: ["a"] }, { id: "c", dependsOn: ["a", "b"] }];
  expect(plain(removeStep(fromPlain({ steps }), 0)).steps).toEqual([
    { id: "b" },
    { id: "c", dependsOn: ["b"] },
  ]);
});

test("positions come and go beside whatever else is in ui", () => {
  const block = { steps: [{ id: "a", ui: { colour: "red" } }, { id: "b" }] };
  const placed = placeSteps(fromPlain(block), [
    { x: 1.4, y: 2 },
    { x: 3, y: 4 },
  ]);

  expect(plain(placed).steps[0].ui).toEqual({ colour: "red", x: 1, y: 2 });
  expect(plain(placeSteps(placed))).toEqual(block);
});
