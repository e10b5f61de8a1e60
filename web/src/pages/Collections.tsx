// The list of collections, and the page of a collection's records.

import type { KeyedOptions, Schemas } from "@sdk/types";
import { Pencil, Plus, Table2 } from "lucide-react";
import { useEffect, useState } from "react";
import { Link, useNavigate } from "react-router";
import { call, callExactly } from "../api/calls";
import { usePages } from "../api/queries";
import { linkTo, useSegments } from "../app/links";
import { oneLine } from "../json/text";
import { asText, get, NO_FIELDS, type Value } from "../json/value";
import { Opener, Remover } from "../ui/Dialog";
import { formatCount } from "../ui/format";
import { Empty } from "../ui/Notice";
import { Page } from "../ui/Page";
import { useQueryText } from "../ui/place";
import { Search } from "../ui/Search";
import { type Column, PagedTable } from "../ui/Table";
import { CreateDialog } from "./CreateDialog";
import { EditDialog } from "./EditDialog";
import type { Changes } from "./edits";

const RECORDS = "/api/collections/{collection}/records";
const POLL_MS = 10_000; // A page of records may be large.
const SEARCH_POLL_MS = 60_000; // A search may read the whole collection.
const TYPING_PAUSE_MS = 250;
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

const brief = (value: unknown) => (typeof value === "string" ? value : oneLine(value)).slice(0, 200);

function create(collection: string, record: Value, options: KeyedOptions) {
  return call(`POST ${RECORDS}`, { path: { collection }, body: oneLine(record), options });
}

export function CollectionsPage() {
  const navigate = useNavigate();
  async function begin(value: Value, options: KeyedOptions) {
    const collection = asText(get(value, "collection"));
    await create(collection, get(value, "record") ?? NO_FIELDS, options);
    navigate(linkTo(["collections", collection]));
  }
  const actions = (
    <Opener icon={Plus} tone="primary" text="New record" writes>
      <CreateDialog title="New record" schema={FIRST_RECORD} create={begin} />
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
  const [typed, setTyped] = useQueryText("search");
  const [search, setSearch] = useState(typed);
  useEffect(() => {
    const timer = setTimeout(() => setSearch(typed), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  const request = { path: { collection }, options: { search: search || undefined } };
  const records = usePages(`GET ${RECORDS}`, request, search ? SEARCH_POLL_MS : POLL_MS);
  const keys = [...new Set(["id", ...(records.items ?? []).flatMap(Object.keys)])].slice(0, MAX_COLUMNS);
  const columns = keys.map(
    (key, index): Column<Record<string, unknown>> => ({
      title: key,
      kind: index > 1 ? "minor" : undefined,
      cell: (record) => <span className="clip cell">{Object.hasOwn(record, key) && brief(record[key])}</span>,
    }),
  );
  columns.push({
    title: "Actions",
    kind: "actions",
    cell: ({ id }) => <RecordActions collection={collection} id={id as string} />,
  });
  const actions = (
    <Opener icon={Plus} tone="primary" text="New record" writes>
      <CreateDialog
        title="New record"
        label="Record"
        create={(record, options) => create(collection, record, options)}
      />
    </Opener>
  );
  return (
    <Page title={collection} parent={{ label: "Collections", to: linkTo(["collections"]) }} actions={actions}>
      <div className="row">
        <Search label="Search the records" value={typed} onType={setTyped} />
      </div>
      <PagedTable
        pages={records}
        columns={columns}
        keyOf={({ id }) => id as string}
        empty={<Empty icon={Table2} title={search ? "No record has that text" : "It has no records"} />}
      />
    </Page>
  );
}

function RecordActions(path: { collection: string; id: string }) {
  async function save({ fields, removed, expected }: Changes) {
    const body = oneLine({ fields, remove: removed, expected });
    if (expected.size) await call(`POST ${RECORDS}/{id}/edit`, { path, body }); // Any write starts runs.
  }
  return (
    <>
      <Opener icon={Pencil} tone="quiet" label={`Open ${path.id}`}>
        <EditDialog
          title={path.id}
          label="Record"
          read={() => callExactly(`GET ${RECORDS}/{id}`, { path })}
          blanks={{ id: path.id }}
          save={save}
        />
      </Opener>
      <Remover what={path.id} remove={() => call(`DELETE ${RECORDS}/{id}`, { path })}>
        Pipelines that watch for deletions will run.
      </Remover>
    </>
  );
}
