// The cron jobs, and the log of a schedule's past instants.

import type { Schemas } from "@sdk/types";
import { CalendarClock, History, Pencil, Plus } from "lucide-react";
import { call, callExactly } from "../api/calls";
import { useChange, useMe, usePages } from "../api/queries";
import type { FieldProps } from "../form/context";
import { oneLine } from "../json/text";
import { RunLink } from "../runs/RunTable";
import { Switch } from "../ui/Button";
import { Dialog, Opener, Remover } from "../ui/Dialog";
import { formatInstant } from "../ui/format";
import { Empty } from "../ui/Notice";
import { Page } from "../ui/Page";
import { type Column, PagedTable } from "../ui/Table";
import { Time } from "../ui/Time";
import { CreateDialog } from "./CreateDialog";
import { commandFields } from "./commandFields";
import { EditDialog } from "./EditDialog";
import { SCHEDULE_FIELDS, scheduleFields } from "./scheduleFields";

type Job = Schemas["CronJob"];

const DEFAULTS = { input: {}, catchUp: "latest" };
const FIELDS = {
  command: {
    type: "string",
    description: "pipeline://NAME, or plugin://PLUGIN/FUNCTION.",
    examples: ["pipeline://report"],
  },
  ...SCHEDULE_FIELDS,
  input: { description: "The pipeline's input, or the function's params.", default: DEFAULTS.input },
  catchUp: {
    enum: ["latest", "all", "none"],
    description: "Which missed instants fire after downtime.",
    default: DEFAULTS.catchUp,
  },
};
const NEW_JOB = {
  properties: { name: { type: "string" }, ...FIELDS },
  required: ["name", "schedule", "command"],
};

const COLUMNS: Column<Job>[] = [
  { title: "On", cell: (job) => <Enabled job={job} /> },
  {
    title: "Job",
    kind: "wide",
    cell: ({ name, command, warning }) => (
      <>
        <div className="name clip">{name}</div>
        <div className="clip muted">{command}</div>
        {warning && (
          <p className="finding wrapping sentence" data-status="waiting">
            {warning}
          </p>
        )}
      </>
    ),
  },
  {
    title: "Schedule",
    kind: "minor",
    cell: ({ schedule, timezone }) => <code>{`${schedule} ${timezone}`}</code>,
  },
  { title: "Last", kind: "minor", cell: ({ previousAt }) => <Time at={previousAt} /> },
  { title: "Next", cell: ({ nextAt }) => <Time at={nextAt} /> },
  { title: "Actions", kind: "actions", cell: ({ name }) => <JobActions name={name} /> },
];

const FIRE_COLUMNS: Column<Schemas["Fire"]>[] = [
  { title: "Scheduled for", cell: ({ scheduledAt }) => formatInstant(scheduledAt) },
  {
    title: "Outcome",
    cell: ({ outcome, count = 1 }) => (count > 1 ? `${outcome} (${count} instants)` : outcome),
  },
  {
    title: "Run",
    kind: "wide",
    cell: ({ runId, reason }) => (runId ? <RunLink runId={runId} /> : <span className="clip">{reason}</span>),
  },
];

function special(field: FieldProps) {
  return commandFields(field) ?? scheduleFields()(field);
}

export function CronPage() {
  const actions = (
    <Opener icon={Plus} tone="primary" text="New cron job" writes>
      <CreateDialog
        title="New cron job"
        schema={NEW_JOB}
        special={special}
        create={(job, options) => call("POST /api/cron", { body: oneLine(job), options })}
      />
    </Opener>
  );
  const empty = (
    <Empty icon={CalendarClock} title="No cron jobs yet">
      A job starts a pipeline or calls a plugin function on a schedule. A pipeline's own triggers are on its
      page.
    </Empty>
  );
  return (
    <Page title="Cron jobs" actions={actions}>
      <PagedTable
        pages={usePages("GET /api/cron")}
        columns={COLUMNS}
        keyOf={({ name }) => name}
        empty={empty}
      />
    </Page>
  );
}

const update = (name: string, changes: unknown) =>
  call("PATCH /api/cron/{name}", { path: { name }, body: oneLine(changes) });

function Enabled({ job: { name, enabled } }: { job: Job }) {
  const change = useChange(() => update(name, { enabled: !enabled }));
  return (
    <Switch label={`Enable ${name}`} isOn={enabled} disabled={!useMe().canWrite} onChange={change.mutate} />
  );
}

function JobActions({ name }: { name: string }) {
  const path = { name };
  return (
    <>
      <Opener icon={History} tone="quiet" label={`When ${name} fired`}>
        <FiresDialog kind="job" name={name} />
      </Opener>
      <Opener icon={Pencil} tone="quiet" label={`Edit ${name}`} writes>
        <EditDialog
          title={name}
          schema={{ properties: FIELDS, required: ["command"] }}
          read={() => callExactly("GET /api/cron/{name}", { path })}
          special={special}
          blanks={{ ...DEFAULTS, command: "" }}
          save={({ fields, expected }) => update(name, new Map([...fields, ["expected", expected]]))}
        />
      </Opener>
      <Remover what={name} remove={() => call("DELETE /api/cron/{name}", { path })}>
        It no longer fires. Its runs finish.
      </Remover>
    </>
  );
}

export function FiresDialog(path: { kind: "job" | "work"; name: string }) {
  const fires = usePages("GET /api/schedules/{kind}/{name}/fires", { path });
  return (
    <Dialog title={`When ${path.name} fired`} isWide>
      <div className="stack">
        <PagedTable
          pages={fires}
          columns={FIRE_COLUMNS}
          keyOf={(_, index) => index}
          empty={<Empty icon={History} title="It has not fired yet" />}
        />
      </div>
    </Dialog>
  );
}
