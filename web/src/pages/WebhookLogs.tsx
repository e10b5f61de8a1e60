// The attempts of http steps.

import type { WebhookLog } from "@sdk/types";
import { Globe } from "lucide-react";
import { usePages } from "../api/queries";
import { RunLink } from "../runs/RunTable";
import { formatDuration } from "../ui/format";
import { Empty } from "../ui/Notice";
import { Page } from "../ui/Page";
import { Status } from "../ui/Status";
import { type Column, PagedTable } from "../ui/Table";
import { Time } from "../ui/Time";

const COLUMNS: Column<WebhookLog>[] = [
  {
    title: "Status",
    cell: ({ status, error }) => (
      <Status status={error ? "failed" : "completed"} label={String(status ?? "No reply")} />
    ),
  },
  {
    title: "Request",
    kind: "wide",
    cell: ({ method, url, error }) => (
      <>
        <div className="clip mono">{`${method} ${url ?? ""}`}</div>
        <div className="clip muted" title={error ?? undefined}>
          {error}
        </div>
      </>
    ),
  },
  {
    title: "Step",
    kind: "minor",
    cell: ({ stepId, attempt }) => (attempt > 1 ? `${stepId}, attempt ${attempt}` : stepId),
  },
  { title: "Run", cell: ({ runId }) => <RunLink runId={runId} /> },
  { title: "Took", kind: "minor", cell: ({ durationMs = 0 }) => formatDuration(durationMs) },
  { title: "Sent", kind: "minor", cell: ({ createdAt }) => <Time at={createdAt} /> },
];

export function WebhookLogsPage() {
  const empty = (
    <Empty icon={Globe} title="No requests yet">
      Each attempt of an http step is listed here, without its header values, query or body.
    </Empty>
  );
  return (
    <Page title="Webhook logs">
      <PagedTable
        pages={usePages("GET /api/webhook-logs")}
        columns={COLUMNS}
        keyOf={(_, index) => index}
        empty={empty}
      />
    </Page>
  );
}
