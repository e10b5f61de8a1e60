// A budget in words, and the dialog that changes a run's.

import type { Schemas } from "@sdk/types";
import { useQuery } from "@tanstack/react-query";
import { Pencil } from "lucide-react";
import { useEffect } from "react";
import { call, callExactly } from "../api/calls";
import { POLL_MS, useApi } from "../api/queries";
import { oneLine } from "../json/text";
import { get, NO_FIELDS } from "../json/value";
import { EditDialog } from "../pages/EditDialog";
import { Opener } from "../ui/Dialog";
import { formatCost, formatCount, plural } from "../ui/format";
import { Facts } from "../ui/Page";
import type { RunLog } from "./log";
import { RunLink } from "./RunTable";

type Spending = Schemas["Spending"];

const READ = "GET /api/workflows/runs/{runId}/budget";

export const BUDGET_FIELDS = {
  dollars: { type: "number", description: "In US dollars.", examples: [5] },
  tokens: { type: "integer", description: "Input and output tokens together.", examples: [1000000] },
};

/** Each cap, after what is spent of it if that is given. */
export function formatBudget({ dollars, tokens }: Schemas["Budget"], spent?: Spending): string {
  const caps = [
    typeof dollars === "number" && [spent && formatCost(spent.dollars), formatCost(dollars)],
    typeof tokens === "number" && [spent && formatCount(spent.tokens), plural(tokens, "token")],
  ];
  return caps.flatMap((cap) => (cap ? cap.filter(Boolean).join(" of ") : [])).join(" · ");
}

/** A run gets its budget as it starts. Its children spend of that with no event of its own. */
export function useSpending(runId: string, { start, end }: RunLog): Spending | null | undefined {
  const { data, refetch } = useQuery({
    queryKey: [READ, { path: { runId } }],
    queryFn: () => call(READ, { path: { runId } }),
    refetchInterval: ({ state }) => !!state.data && !end && POLL_MS,
    gcTime: 0,
  });
  useEffect(() => void ((end ?? start) && refetch()), [start, end, refetch]);
  return data;
}

export function BudgetFact({
  runId,
  spending,
  isLive,
}: {
  runId: string;
  spending: Spending;
  isLive: boolean;
}) {
  return (
    <span className="row wrap inline-actions">
      {formatBudget(spending.budget, spending)}
      {spending.runId !== runId && (
        <>
          <span className="muted">shared with</span> <RunLink runId={spending.runId} />
        </>
      )}
      {isLive && (
        <Opener icon={Pencil} tone="quiet" label="Change the budget" writes>
          <BudgetDialog runId={spending.runId} />
        </Opener>
      )}
    </span>
  );
}

/** `runId` is the run whose budget it is. */
export function BudgetDialog({ runId }: { runId: string }) {
  const path = { runId };
  const spending = useApi(READ, { path }, { gcTime: 0 }).data;
  return (
    <EditDialog
      title="Change the budget"
      schema={{ properties: BUDGET_FIELDS }}
      read={async () => get(await callExactly(READ, { path }), "budget") ?? NO_FIELDS}
      submit={(caps) => call("PUT /api/workflows/runs/{runId}/budget", { path, body: oneLine(caps) })}
    >
      <Facts facts={{ Spent: spending && formatBudget(spending.budget, spending) }} />
      <p>Steps that wait for the budget try again at once. A cap that you leave empty stays as it is.</p>
    </EditDialog>
  );
}
