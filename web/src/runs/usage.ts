// Adds up the usage of attempts.

import type { Schemas } from "@sdk/types";
import { formatBytes, formatCost, formatCount } from "../ui/format";

type Metrics = Schemas["StepMetrics"];

const sum = (numbers: (number | undefined)[]) => numbers.reduce<number>((total, each = 0) => total + each, 0);

/** Returns the total cost. It is undefined if no model was called, and null if a price is not known. */
export function costOf(metrics: Metrics[]): number | null | undefined {
  const costs = metrics.flatMap(({ aiUsage = [] }) => aiUsage.map(({ cost }) => cost));
  if (costs.includes(null) || metrics.some(({ unansweredCalls }) => unansweredCalls)) return null;
  return costs.length ? sum(costs as number[]) : undefined;
}

/** Formats usage for the `Facts` component, leaving out amounts that are zero. */
export function usageFacts(metrics: Metrics[]): Record<string, string | false> {
  const calls = metrics.flatMap(({ aiUsage = [] }) => aiUsage);
  const cost = costOf(metrics);
  const count = (numbers: (number | undefined)[]) => sum(numbers) > 0 && formatCount(sum(numbers));
  const tokens = (side: "inputTokens" | "outputTokens") =>
    formatCount(sum(calls.map((usage) => usage[side])));
  return {
    Cost: cost !== undefined && formatCost(cost),
    "Model calls": count(calls.map((usage) => usage.calls)),
    Tokens: calls.length > 0 && `${tokens("inputTokens")} in, ${tokens("outputTokens")} out`,
    "HTTP requests": count(metrics.map(({ httpRequests }) => httpRequests)),
    "Cache hits": count(metrics.map(({ cacheHits }) => cacheHits)),
  };
}

export function stepFacts(metrics: Metrics[]): Record<string, string | false> {
  const size = (side: "inputSize" | "outputSize") => {
    const bytes = metrics.at(-1)?.[side];
    return typeof bytes === "number" && formatBytes(bytes);
  };
  const models = new Set(metrics.flatMap(({ aiUsage = [] }) => aiUsage.map(({ model }) => model)));
  return {
    ...usageFacts(metrics),
    Model: [...models].join(", "),
    "Input size": size("inputSize"),
    "Output size": size("outputSize"),
  };
}
