// Controls that turn a pipeline off or delete it. Neither stops its runs, so both say how many there are.

import { NotFoundError } from "@sdk/errors";
import { type ReactNode, useState } from "react";
import { call } from "../api/calls";
import { POLL_MS, useApi, useChange, useMe } from "../api/queries";
import { oneLine } from "../json/text";
import { Button, Switch } from "../ui/Button";
import { ActionDialog, Close } from "../ui/Dialog";
import { plural } from "../ui/format";
import { Notice, Pending } from "../ui/Notice";
import { toast } from "../ui/Toasts";

const statsOf = (name: string) => ({ options: { workflowName: `pipeline.${name}` } });

function counted({ pending = 0, running = 0, waiting = 0 }: Partial<Record<string, number>>) {
  return { queued: pending, underWay: running + waiting };
}

export function useUnfinishedRuns(name: string) {
  const { data, error } = useApi("GET /api/workflows/stats", statsOf(name), {
    refetchInterval: POLL_MS,
    gcTime: 0,
  });
  return { runs: data && counted(data.byStatus), error };
}

const setEnabled = (name: string, enabled: boolean) =>
  call("PATCH /api/pipelines/{name}", { path: { name }, body: oneLine({ enabled }) });

async function cancelQueued(name: string): Promise<void> {
  const count = await call("POST /api/pipelines/{name}/cancel-queued", { path: { name } });
  toast(`Cancelled ${plural(count, "queued run")}`);
}

/** The on/off switch. It asks before turning off a pipeline that has queued runs. */
export function PipelineSwitch({ name, isOn }: { name: string; isOn: boolean }) {
  const [isAsking, setIsAsking] = useState(false);
  const flip = useChange(async () => {
    if (!isOn) return setEnabled(name, true);
    const { queued, underWay } = counted((await call("GET /api/workflows/stats", statsOf(name))).byStatus);
    if (queued) return setIsAsking(true);
    await setEnabled(name, false);
    if (underWay) toast(`It is off. ${plural(underWay, "run")} under way will go on`);
  });
  return (
    <>
      <Switch
        label={`Enable ${name}`}
        isOn={isOn}
        disabled={!useMe().canWrite}
        onChange={() => flip.mutate()}
      />
      {isAsking && (
        <Close value={() => setIsAsking(false)}>
          <StopDialog name={name} verb="Disable" stop={() => setEnabled(name, false)}>
            Triggers, cron jobs and other pipelines will no longer start it.
          </StopDialog>
        </Close>
      )}
    </>
  );
}

export function DeleteDialog({ name, jobs }: { name: string; jobs: string[] }) {
  // The pipeline is already gone if the reply to an earlier click was lost.
  const remove = () =>
    call("DELETE /api/pipelines/{name}", { path: { name } }).catch((error) => {
      if (!(error instanceof NotFoundError)) throw error;
    });
  return (
    <StopDialog name={name} verb="Delete" stop={remove}>
      All its versions are deleted, and its triggers stop. Its past runs stay.
      {jobs.length > 0 && ` These cron jobs will have nothing to start: ${jobs.join(", ")}.`}
    </StopDialog>
  );
}

function StopDialog(props: {
  name: string;
  verb: string;
  stop: () => Promise<unknown>;
  children: ReactNode;
}) {
  const { name, verb } = props;
  const { runs, error } = useUnfinishedRuns(name);
  const [cancels, setCancels] = useState(false);
  async function submit() {
    await props.stop();
    if (cancels) await cancelQueued(name);
  }
  return (
    <ActionDialog
      title={`${verb} ${name}?`}
      action={verb}
      dismissal={verb === "Delete" ? "Keep it" : "Leave it on"}
      tone="danger"
      disabled={!runs}
      submit={submit}
    >
      <p>{props.children}</p>
      {!runs && <Pending error={error} />}
      {!!runs?.underWay && <p>{plural(runs.underWay, "run")} under way will go on.</p>}
      {!!runs?.queued && (
        <>
          <p>
            {plural(runs.queued, "queued run")} will {cancels ? "be cancelled" : "still run"}.
          </p>
          <label className="row">
            <input type="checkbox" checked={cancels} onChange={(event) => setCancels(event.target.checked)} />
            Cancel the queued runs
          </label>
        </>
      )}
    </ActionDialog>
  );
}

export function OffNotice({ name }: { name: string }) {
  const queued = useUnfinishedRuns(name).runs?.queued ?? 0;
  const cancel = useChange(() => cancelQueued(name));
  const { canWrite } = useMe();
  return (
    <Notice status="waiting">
      <div className="row wrap">
        <span className="grow">
          This pipeline is off, so it starts only by hand.
          {queued > 0 && ` ${plural(queued, "queued run")} will still run.`}
        </span>
        {queued > 0 && canWrite && (
          <Button isBusy={cancel.isPending} onClick={() => cancel.mutate()}>
            Cancel the queued runs
          </Button>
        )}
      </div>
    </Notice>
  );
}
