// What can be done to a run: cancel it, signal it, or run it again.

import type { RunSummary } from "@sdk/types";
import { Ban, RadioTower, RotateCw } from "lucide-react";
import { useId, useState } from "react";
import { call, newKey } from "../api/calls";
import { Suggestions } from "../form/inputs";
import { useValueForm } from "../form/ValueForm";
import { oneLine } from "../json/text";
import { ActionDialog, Opener } from "../ui/Dialog";
import { toast } from "../ui/Toasts";
import { RetryDialog, type RetryProps } from "./RetryDialog";

export function RunActions({ run, ...retry }: { run: RunSummary } & Omit<RetryProps, "runId">) {
  const path = { runId: run.runId };
  if (run.completedAt) {
    return (
      <Opener
        key="retry"
        icon={RotateCw}
        tone={run.status === "failed" ? "primary" : undefined}
        text="Retry"
        writes
      >
        <RetryDialog runId={run.runId} {...retry} />
      </Opener>
    );
  }
  return (
    <>
      <Opener icon={RadioTower} text="Send a signal" writes>
        <SignalDialog run={run} />
      </Opener>
      <Opener icon={Ban} text="Cancel run" writes>
        <ActionDialog
          title="Cancel this run?"
          action="Cancel run"
          tone="danger"
          submit={() => call("POST /api/workflows/runs/{runId}/cancel", { path })}
        >
          <p>No further step begins, and steps that have an undo are undone.</p>
        </ActionDialog>
      </Opener>
    </>
  );
}

function SignalDialog({ run: { runId, waitingOn } }: { run: RunSummary }) {
  const awaited = (waitingOn ?? []).flatMap(({ type, name }) => (type === "signal" && name) || []);
  const id = useId();
  const [name, setName] = useState(awaited[0] ?? "");
  const [idempotencyKey] = useState(newKey);
  const [data, form] = useValueForm({ label: "Data" });
  async function send() {
    const request = { path: { runId, name }, body: oneLine(data), options: { idempotencyKey } };
    await call("POST /api/workflows/runs/{runId}/signals/{name}", request);
    toast(`Sent the signal ${name}`);
  }
  return (
    <ActionDialog title="Send a signal" action="Send" disabled={data === undefined} submit={send}>
      <label className="field">
        Name
        <input required list={id} value={name} onChange={(event) => setName(event.target.value)} />
        <Suggestions id={id} values={awaited} />
      </label>
      {form}
    </ActionDialog>
  );
}
