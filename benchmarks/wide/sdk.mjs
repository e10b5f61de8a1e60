// The TypeScript SDK's side of a case. `node sdk.mjs URL work` is a worker. `node sdk.mjs URL load` reads lines
// of [runs in flight, seconds, input], and answers each with the runs that it did a second.
import { createInterface } from "node:readline";
import { Client } from "../../sdk-ts/dist/index.js";
import { Worker, workflow } from "../../sdk-ts/dist/worker/index.js";

const [url, role] = process.argv.slice(2);

const relay = workflow("relay", async (ctx, { parcel, steps }) => {
  for (let n = 0; n < steps; n++) {
    parcel = await ctx.step("pass", parcel, (given) => ({ ...given, count: given.count + 1 }));
  }
  return parcel;
});

async function runsPerSecond(client, inFlight, seconds, input) {
  const start = performance.now();
  let runs = 0;
  async function lane() {
    do {
      const run = await client.workflow.wait((await client.pipelines.run("relay", input)).runId);
      if (run.status !== "completed") throw new Error(run.error);
      runs++;
    } while (performance.now() < start + seconds * 1000);
  }
  await Promise.all(Array.from({ length: inFlight }, lane));
  return (runs * 1000) / (performance.now() - start);
}

if (role === "work") {
  await new Worker(url, { workflows: [relay] }).run();
} else {
  const client = new Client(url);
  for await (const line of createInterface({ input: process.stdin })) {
    console.log(await runsPerSecond(client, ...JSON.parse(line)));
  }
}
