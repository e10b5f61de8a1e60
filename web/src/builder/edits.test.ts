import { expect, test } from "vitest";
import { oneLine } from "../json/text";
import { fromPlain, type Value } from "../json/value";
import { placeSteps, removeStep } from "./edits";
import { clashOf, renameStep } from "./renaming";

const plain = (value: Value) => JSON.parse(oneLine(value));

test("a new id reaches the dependencies and templates that meant that step, and no others", () => {
  const definition = (id: string) => ({
    steps: [
      { id },
      {
        id: "a-b",
        dependsOn: [id],
        url: `steps.a {{steps.${id}.output ?? 'steps.a'}} {{input.steps.a}} {{steps.a-b}}`,
        body: `{{steps["${id}"].output ?? links['${id}']}} {{input. steps["a"]}} {{input["}}"] ?? steps.${id}}}`,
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

test("an id clashes with those beside, inside and around its list, but not with those of another map", () => {
  const steps = [{ id: "a" }, { id: "one", steps: [{ id: "b" }] }, { id: "two", steps: [{ id: "c" }] }];
  const clashes = (block: (string | number)[]) =>
    ["a", "b", "c", "d"].filter((id) => clashOf(fromPlain({ steps }), block, id));

  expect([clashes([]), clashes(["steps", 1])]).toEqual([
    ["a", "b", "c"],
    ["a", "b"],
  ]);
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
