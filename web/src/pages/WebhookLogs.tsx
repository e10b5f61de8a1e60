// The requests that webhook triggers received, and those that http steps sent.

import type { Schemas, WebhookLog } from "@sdk/types";
import { Globe, Webhook } from "lucide-react";
import { usePages } from "../api/queries";
import { RunLink } from "../runs/RunTable";
import { Choice } from "../ui/Button";
import { formatCount, formatDuration } from "../ui/format";
import { Empty } from "../ui/Notice";
import { Page } from "../ui/Page";
import { useQueryText } from "../ui/place";
import { Status } from "../ui/Status";
import { type Column, PagedTable } from "../ui/Table";
import { Time } from "../ui/Time";

const STATUSES = { started: "completed", duplicate: "reused", ignored: "skipped", refused: "failed" };

const INCOMING: Column<Schemas["Delivery"]>[] = [
  { title: "Outcome", cell: ({ outcome }) => <Status status={STATUSES[outcome]} label={outcome} /> },
  {
    title: "Pipeline",
    kind: "wide",
    cell: ({ pipeline, runId, reason, count = 1 }) => (
      <>
        <div className="name clip">
          {pipeline} {count > 1 && <span className="badge">{formatCount(count)} times</span>}
        </div>
        {runId ? <RunLink runId={runId} /> : <p className="muted wrapping sentence">{reason}</p>}
      </>
    ),
  },
  { title: "Received", cell: ({ receivedAt }) => <Time at={receivedAt} /> },
];

const OUTGOING: Column<WebhookLog>[] = [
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
  const [direction, setDirection] = useQueryText("direction");
  const isOutgoing = direction === "outgoing";
  return (
    <Page title="Webhook logs">
      <Choice
        label="Direction"
        look="tabs"
        options={["Incoming", "Outgoing"]}
        chosen={isOutgoing ? "Outgoing" : "Incoming"}
        onChoose={(chosen) => setDirection(chosen === "Outgoing" ? "outgoing" : "")}
      />
      {isOutgoing ? <Outgoing /> : <Incoming />}
    </Page>
  );
}

function Incoming() {
  const empty = (
    <Empty icon={Webhook} title="No webhooks received yet">
      Each request to a pipeline's webhook trigger is listed here, with its run or the reason that it has
      none.
    </Empty>
  );
  return (
    <PagedTable
      pages={usePages("GET /api/webhook-deliveries")}
      columns={INCOMING}
      keyOf={(_, index) => index}
      empty={empty}
    />
  );
}

function Outgoing() {
  const empty = (
    <Empty icon={Globe} title="No requests yet">
      Each attempt of an http step is listed here, without its header values, query or body.
    </Empty>
  );
  return (
    <PagedTable
      pages={usePages("GET /api/webhook-logs")}
      columns={OUTGOING}
      keyOf={(_, index) => index}
      empty={empty}
    />
  );
}
