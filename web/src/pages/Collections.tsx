// Collections, and the records of one.

import type { Schemas } from "@sdk/types";
import { Pencil, Plus, Table2 } from "lucide-react";
import { Link, useNavigate } from "react-router";
import { call, callExactly } from "../api/calls";
import { usePages } from "../api/queries";
import { linkTo, useSegments } from "../app/links";
import { ValueDialog } from "../form/ValueDialog";
import { oneLine } from "../json/text";
import { asFields, asText, get, NO_FIELDS, type Value } from "../json/value";
import { Opener, Remover } from "../ui/Dialog";
import { formatCount } from "../ui/format";
import { Empty } from "../ui/Notice";
import { Page } from "../ui/Page";
import { type Column, PagedTable } from "../ui/Table";
import { EditDialog } from "./EditDialog";

const RECORDS = "/api/collections/{collection}/records";
const POLL_MS = 10_000; // A page of records may be large.
const MAX_COLUMNS = 5;
const FIRST_RECORD = {
  properties: {
    collection: { type: "string", examples: ["notes"] },
    record: { examples: [{ title: "Hello" }] },
  },
  required: ["collection", "record"],
};

const COLUMNS: Column<Schemas["Collection"]>[] = [
  {
    title: "Collection",
    kind: "wide",
    cell: ({ name }) => (
      <Link className="name" to={linkTo(["collections", name])}>
        {name}
      </Link>
    ),
  },
  { title: "Records", kind: "number", cell: ({ count }) => formatCount(count) },
];

function create(collection: string, record: Value) {
  return call(`POST ${RECORDS}`, { path: { collection }, body: oneLine(record) });
}

export function CollectionsPage() {
  const navigate = useNavigate();
  async function begin(value: Value) {
    const collection = asText(get(value, "collection"));
    await create(collection, get(value, "record") ?? NO_FIELDS);
    navigate(linkTo(["collections", collection]));
  }
  const actions = (
    <Opener icon={Plus} tone="primary" text="New record" writes>
      <ValueDialog title="New record" action="Create" schema={FIRST_RECORD} submit={begin} />
    </Opener>
  );
  const empty = (
    <Empty icon={Table2} title="No collections yet">
      A collection exists once a record is written to it. Pipelines can be triggered by those writes.
    </Empty>
  );
  return (
    <Page title="Collections" actions={actions}>
      <PagedTable
        pages={usePages("GET /api/collections", {}, POLL_MS)}
        columns={COLUMNS}
        keyOf={({ name }) => name}
        empty={empty}
      />
    </Page>
  );
}

export function CollectionPage() {
  const [collection = ""] = useSegments();
  const records = usePages(`GET ${RECORDS}`, { path: { collection } }, POLL_MS);
  const keys = [...new Set(["id", ...(records.items ?? []).flatMap(Object.keys)])].slice(0, MAX_COLUMNS);
  const columns = keys.map(
    (key, index): Column<Record<string, unknown>> => ({
      title: key,
      kind: index > 1 ? "minor" : undefined,
      cell: ({ [key]: value }) => (
        <span className="clip cell">
          {value !== undefined && (typeof value === "string" ? value : oneLine(value)).slice(0, 200)}
        </span>
      ),
    }),
  );
  columns.push({
    title: "Actions",
    kind: "actions",
    cell: ({ id }) => <RecordActions collection={collection} id={id as string} />,
  });
  const actions = (
    <Opener icon={Plus} tone="primary" text="New record" writes>
      <ValueDialog
        title="New record"
        label="Record"
        action="Create"
        submit={(record) => create(collection, record)}
      />
    </Opener>
  );
  return (
    <Page title={collection} parent={{ label: "Collections", to: linkTo(["collections"]) }} actions={actions}>
      <PagedTable
        pages={records}
        columns={columns}
        keyOf={({ id }) => id as string}
        empty={<Empty icon={Table2} title="It has no records" />}
      />
    </Page>
  );
}

function RecordActions(path: { collection: string; id: string }) {
  /** Only what was changed is sent, so that what others wrote meanwhile stays. */
  async function save(record: Value, before: Value) {
    const missing = [...asFields(before).keys()].find((key) => get(record, key) === undefined);
    if (missing !== undefined)
      throw new Error(`a field cannot be removed from a record; set "${missing}" to null`);
    const changed = [...asFields(record)].filter(
      ([key, value]) => get(before, key) === undefined || oneLine(value) !== oneLine(get(before, key)),
    );
    if (changed.length) await call(`PATCH ${RECORDS}/{id}`, { path, body: oneLine(new Map(changed)) });
  }
  return (
    <>
      <Opener icon={Pencil} tone="quiet" label={`Open ${path.id}`}>
        <EditDialog
          title={path.id}
          label="Record"
          read={() => callExactly(`GET ${RECORDS}/{id}`, { path })}
          submit={save}
        />
      </Opener>
      <Remover what={path.id} remove={() => call(`DELETE ${RECORDS}/{id}`, { path })}>
        Pipelines that watch for deletions will run.
      </Remover>
    </>
  );
}
