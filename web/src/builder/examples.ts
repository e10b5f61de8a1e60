// The templates for a new pipeline: a starter, and the project's examples that need no plugin.

import enrichment from "../../../examples/ai-enrichment.yaml";
import sync from "../../../examples/api-sync.yaml";
import countdown from "../../../examples/countdown.json";
import expense from "../../../examples/expense-approval.yaml";
import report from "../../../examples/nightly-report.yaml";
import saga from "../../../examples/order-saga.yaml";
import payment from "../../../examples/payment-webhook.yaml";
import { fromPlain, set } from "../json/value";

export const STARTER = fromPlain({
  name: "my-pipeline",
  steps: [{ id: "start", type: "set", values: { greeting: "Hello, {{input.name ?? 'world'}}" } }],
});

export const EXAMPLES = [countdown, expense, saga, sync, payment, report, enrichment].map((example) =>
  set(fromPlain(example), ["$schema"], undefined),
);
