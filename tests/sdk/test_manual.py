"""The examples of docs/typescript.md, against the installed package."""

import re

from tests.manual import ROOT, blocks

MISTAKES = """
import { Client } from "stepwell";
import { workflow } from "stepwell/worker";

// @ts-expect-error: a delay needs its duration
new Client("").pipelines.create({ name: "p", steps: [{ id: "a", type: "delay" }] });
// @ts-expect-error: there is no such status
new Client("").workflow.list({ status: "done" });
const child = workflow("child", async (ctx, input: { n: number }) => {
  const result = await ctx.step("date", () => ({ at: new Date(), n: input.n }));
  // @ts-expect-error: a Date comes back as a string
  result.at.getTime();
  return result;
});
workflow("parent", async (ctx) => {
  // @ts-expect-error: the child takes a number
  await ctx.child(child, { n: "1" });
  // @ts-expect-error: here too
  await ctx.startChild(child, { n: "1" });
  return (await ctx.child(child, { n: 1 })).at.toUpperCase();
});
"""


async def test_the_examples_type_check_and_print_what_their_comments_say_and_mistakes_do_not(node, server):
    examples = blocks(ROOT / "docs" / "typescript.md", "ts")
    sources = [code.replace("http://127.0.0.1:8750", server.url) for code in examples]

    assert await node.type_errors(*sources, MISTAKES) == ""

    assert examples
    for number, code in enumerate(examples):
        process = node.spawn(f"example{number}.mjs")
        assert (await node.ended(process), node.output(process, "err")) == (0, "")
        assert re.search(r"console\.log\(.*\); // (.*)", code)[1] in node.output(process)
