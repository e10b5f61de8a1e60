// One work: its schedule, and the history of its runs.

import { NotFoundError } from "@sdk/errors";
import type { Schemas } from "@sdk/types";
import { CalendarClock, History, Pencil, Play } from "lucide-react";
import { useState } from "react";
import { useNavigate } from "react-router";
import { call, callExactly, newKey } from "../api/calls";
import { useApi, usePages } from "../api/queries";
import { linkTo, runLink, useSegments } from "../app/links";
import { oneLine } from "../json/text";
import { type Fields, NO_FIELDS } from "../json/value";
import { formatBudget } from "../runs/Budget";
import { ActionDialog, Opener, Remover } from "../ui/Dialog";
import { Empty, Notice, Pending } from "../ui/Notice";
import { Facts, Page } from "../ui/Page";
import { Paged } from "../ui/Table";
import { Time } from "../ui/Time";
import { FiresDialog } from "./Cron";
import { EditDialog } from "./EditDialog";
import type { Changes } from "./edits";
import { SCHEDULE_FIELDS, scheduleFields } from "./scheduleFields";
import { WorkRun } from "./WorkRun";
import { useSchedule, WORK_FIELDS } from "./Works";

const POLL_MS = 5000;
const BLANKS = { prompt: "", settings: {}, providers: {}, budget: {} };
const SCHEDULE = {
  properties: {
    ...SCHEDULE_FIELDS,
    overrides: {
      ...WORK_FIELDS.providers,
      description: "Providers for scheduled runs alone, by capability.",
    },
  },
  required: ["schedule"],
};

export function WorkPage() {
  const [name = ""] = useSegments();
  const path = { name };
  const { data: work, error } = useApi("GET /api/works/{name}", { path }, { refetchInterval: POLL_MS });
  const history = usePages("GET /api/works/{name}/history", { path, options: { limit: 10 } }, POLL_MS);
  const schedule = useSchedule(name);
  const read = () => callExactly("GET /api/works/{name}", { path });
  const save = ({ fields, expected }: Changes) =>
    call("PATCH /api/works/{name}", { path, body: oneLine(new Map([...fields, ["expected", expected]])) });

  const actions = work && (
    <>
      <Opener icon={Pencil} text="Edit" writes>
        <EditDialog
          title={name}
          schema={{ properties: WORK_FIELDS }}
          blanks={BLANKS}
          read={read}
          save={save}
        />
      </Opener>
      <Opener icon={CalendarClock} text="Schedule" writes>
        <ScheduleDialog name={name} />
      </Opener>
      <Opener icon={Play} tone="primary" text="Run" writes>
        <RunDialog name={name} />
      </Opener>
    </>
  );
  return (
    <Page title={name} parent={{ label: "Works", to: linkTo(["works"]) }} actions={actions}>
      {work ? (
        <>
          <Facts
            facts={{
              Prompt: work.prompt && <span className="verbatim">{work.prompt}</span>,
              Pipeline: work.providers?.pipeline,
              Budget: work.budget && `${formatBudget(work.budget)} a run`,
              Schedule: schedule ? <ScheduleFact schedule={schedule} /> : "None",
              "Next run": schedule?.nextAt && <Time at={schedule.nextAt} />,
              "Failures in a row": schedule?.failures || undefined,
            }}
          />
          {schedule?.paused && (
            <Notice status="failed">
              Its schedule is paused: {schedule.paused}. Set it again to resume.
            </Notice>
          )}
          <h2>History</h2>
          <Paged pages={history} empty={<Empty icon={History} title="It has not run yet" />}>
            {(entries) =>
              entries.map((entry, index) => <WorkRun key={entry.runId} entry={entry} startsOpen={!index} />)
            }
          </Paged>
        </>
      ) : (
        <Pending error={error} />
      )}
    </Page>
  );
}

function ScheduleFact({ schedule: { name, schedule, timezone } }: { schedule: Schemas["Schedule"] }) {
  return (
    <span className="row inline-actions">
      <code>{`${schedule} ${timezone}`}</code>
      <Opener icon={History} tone="quiet" label="When it fired">
        <FiresDialog kind="work" name={name} />
      </Opener>
      <Remover
        verb="Remove"
        what="the schedule"
        remove={() => call("DELETE /api/works/{name}/schedule", { path: { name } })}
      >
        It then runs only when it is asked to.
      </Remover>
    </span>
  );
}

function ScheduleDialog({ name }: { name: string }) {
  const read = () =>
    callExactly("GET /api/schedules/{kind}/{name}", { path: { kind: "work", name } }).catch((error) => {
      if (error instanceof NotFoundError) return NO_FIELDS;
      throw error;
    });
  // A schedule is replaced whole, so all of it must still be as it was read.
  function save({ fields }: Changes, stored: Fields) {
    const expected = new Map(Object.keys(SCHEDULE.properties).map((key) => [key, stored.get(key) ?? null]));
    const body = oneLine(new Map([["schedule", ""], ...stored, ...fields, ["expected", expected]]));
    return call("PUT /api/works/{name}/schedule", { path: { name }, body });
  }
  return (
    <EditDialog
      title={`Schedule ${name}`}
      schema={SCHEDULE}
      special={scheduleFields(name)}
      blanks={{ overrides: {} }}
      read={read}
      save={save}
    />
  );
}

function RunDialog({ name }: { name: string }) {
  const navigate = useNavigate();
  const [idempotencyKey] = useState(newKey);
  async function run() {
    const request = { path: { name }, body: "{}", options: { idempotencyKey } };
    const { runId } = await call("POST /api/works/{name}/runs", request);
    navigate(runLink(runId));
  }
  return (
    <ActionDialog title={`Run ${name}?`} action="Run" submit={run}>
      <p>Its pipeline starts on its prompt. If a run is under way, this one is skipped.</p>
    </ActionDialog>
  );
}
