// The list of works, the things that typed pipelines keep up to date.

import type { Reply } from "@sdk/transport";
import type { Schemas } from "@sdk/types";
import { useQuery } from "@tanstack/react-query";
import { BookOpen, Plus } from "lucide-react";
import { Link } from "react-router";
import { call } from "../api/calls";
import { usePages } from "../api/queries";
import { linkTo } from "../app/links";
import { oneLine } from "../json/text";
import { BUDGET_FIELDS } from "../runs/Budget";
import { Opener, Remover } from "../ui/Dialog";
import { Empty } from "../ui/Notice";
import { Page } from "../ui/Page";
import { type Column, PagedTable } from "../ui/Table";
import { Time } from "../ui/Time";
import { CreateDialog } from "./CreateDialog";

export const WORK_FIELDS = {
  prompt: { type: "string", description: "Its pipeline's input, unless a run is given another." },
  providers: {
    type: "object",
    additionalProperties: { type: "string" },
    description: "By capability, such as pipeline or search.",
  },
  settings: { type: "object", description: "An object for each plugin or provider that takes them." },
  budget: { type: "object", properties: BUDGET_FIELDS, description: "A cap on the model calls of each run." },
};
const NEW_WORK = { properties: { name: { type: "string" }, ...WORK_FIELDS }, required: ["name"] };

async function readSchedules(): Promise<Schemas["Schedule"][]> {
  const schedules = [];
  let cursor: string | null = "work.";
  while (cursor) {
    const page: Reply<"GET /api/schedules"> = await call("GET /api/schedules", {
      options: { limit: 1000, cursor },
    });
    schedules.push(...page.data);
    cursor = page.cursor;
  }
  return schedules;
}

/** Returns a work's schedule, or undefined if it has none. All the rows of a list share one read. */
export function useSchedule(name: string): Schemas["Schedule"] | undefined {
  const { data } = useQuery({
    queryKey: ["works' schedules"],
    queryFn: readSchedules,
    refetchInterval: 10_000,
  });
  return data?.find((schedule) => schedule.name === name);
}

const COLUMNS: Column<Schemas["Work"]>[] = [
  {
    title: "Work",
    kind: "wide",
    cell: ({ name, prompt }) => (
      <>
        <Link className="name clip" to={linkTo(["works", name])}>
          {name}
        </Link>
        <div className="clip muted">{prompt}</div>
      </>
    ),
  },
  { title: "Pipeline", kind: "minor", cell: ({ providers }) => providers?.pipeline ?? "Default" },
  { title: "Next run", cell: ({ name }) => <NextRun name={name} /> },
  {
    title: "Actions",
    kind: "actions",
    cell: ({ name }) => (
      <Remover what={name} remove={() => call("DELETE /api/works/{name}", { path: { name } })}>
        Its schedule stops. Its runs stay, and one under way finishes.
      </Remover>
    ),
  },
];

function NextRun({ name }: { name: string }) {
  const schedule = useSchedule(name);
  return schedule?.paused ? <span data-status="failed">Paused</span> : <Time at={schedule?.nextAt} />;
}

export function WorksPage() {
  const actions = (
    <Opener icon={Plus} tone="primary" text="New work" writes>
      <CreateDialog
        title="New work"
        schema={NEW_WORK}
        create={(work, options) => call("POST /api/works", { body: oneLine(work), options })}
      />
    </Opener>
  );
  const empty = (
    <Empty icon={BookOpen} title="No works yet">
      A work is something that a typed pipeline keeps up to date, such as a curated directory.
    </Empty>
  );
  return (
    <Page title="Works" actions={actions}>
      <PagedTable
        pages={usePages("GET /api/works")}
        columns={COLUMNS}
        keyOf={({ name }) => name}
        empty={empty}
      />
    </Page>
  );
}
