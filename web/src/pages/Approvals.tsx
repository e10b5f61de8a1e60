// The inbox of approvals, and the page that an approval's link opens.

import { NotFoundError } from "@sdk/errors";
import type { Approval } from "@sdk/types";
import { Inbox, X } from "lucide-react";
import { Link } from "react-router";
import { POLL_MS, useApi, usePages } from "../api/queries";
import { linkTo, useSegments } from "../app/links";
import { Button } from "../ui/Button";
import { Empty, Notice, Pending } from "../ui/Notice";
import { Page } from "../ui/Page";
import { useQueryText } from "../ui/place";
import { type Column, PagedTable } from "../ui/Table";
import { Time } from "../ui/Time";
import { DecideButton, Decision } from "./Decision";

const COLUMNS: Column<Approval>[] = [
  {
    title: "Question",
    kind: "wide",
    cell: ({ message, workflowName, runId, step }) => (
      <>
        <Link className="name clip" to={linkTo(["approvals", runId, step])}>
          {message.slice(0, 300) || step}
        </Link>
        <div className="clip muted">{`${workflowName} · ${step}`}</div>
      </>
    ),
  },
  { title: "For", kind: "minor", cell: ({ approvers }) => approvers.join(", ") || "Anyone" },
  { title: "Asked", kind: "minor", cell: ({ requestedAt }) => <Time at={requestedAt} /> },
  { title: "Expires", kind: "minor", cell: ({ expiresAt }) => <Time at={expiresAt} /> },
  {
    title: "Actions",
    kind: "actions",
    cell: (approval) => <DecideButton approval={approval} />,
  },
];

export function ApprovalsPage() {
  const [runId, setRunId] = useQueryText("runId");
  const filter = runId && (
    <Button icon={X} onClick={() => setRunId("")}>
      Of run {runId.slice(0, 40)}
    </Button>
  );
  const empty = (
    <Empty icon={Inbox} title="Nothing waits for a decision">
      When a run reaches an approval step, its question appears here.
    </Empty>
  );
  return (
    <Page title="Approvals" actions={filter}>
      <PagedTable
        pages={usePages("GET /api/approvals", { options: { runId: runId || undefined } })}
        columns={COLUMNS}
        keyOf={({ runId, step }) => `${runId} ${step}`}
        empty={empty}
      />
    </Page>
  );
}

export function ApprovalPage() {
  const [runId = "", step = ""] = useSegments();
  // An earlier step sends the link, so the link may be opened before the approval is requested.
  const { data, error } = useApi(
    "GET /api/workflows/runs/{runId}/approvals/{step}",
    { path: { runId, step } },
    { refetchInterval: POLL_MS },
  );
  return (
    <Page title="Approval" parent={{ label: "Approvals", to: linkTo(["approvals"]) }}>
      <div className="card approval">
        {data ? (
          <Decision approval={data} />
        ) : error instanceof NotFoundError ? (
          <Notice status="waiting">
            <p className="sentence verbatim">{error.message}</p>
          </Notice>
        ) : (
          <Pending error={error} />
        )}
      </div>
    </Page>
  );
}
