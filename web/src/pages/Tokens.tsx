// The tokens that may call the server.

import type { KeyedOptions, Schemas } from "@sdk/types";
import { KeyRound, Plus } from "lucide-react";
import { useState } from "react";
import { call } from "../api/calls";
import { useMe, usePages } from "../api/queries";
import { oneLine } from "../json/text";
import { fromPlain, type Value } from "../json/value";
import { CredentialDialog } from "../ui/Credential";
import { Close, Opener, Remover } from "../ui/Dialog";
import { Empty } from "../ui/Notice";
import { Page } from "../ui/Page";
import { type Column, PagedTable } from "../ui/Table";
import { Time } from "../ui/Time";
import { CreateDialog } from "./CreateDialog";

const NEW_TOKEN = {
  properties: {
    name: { type: "string", description: "Whose it is. Approvals are recorded under this name." },
    role: {
      enum: ["read-only", "approver", "workflows", "admin"],
      description:
        "approver can answer approvals. workflows can change and run things. admin also manages secrets and tokens.",
    },
    database: { type: "string", description: "The only one that it serves. By default, all." },
  },
  required: ["name", "role"],
};

const COLUMNS: Column<Schemas["Token"]>[] = [
  { title: "Name", kind: "wide", cell: ({ name }) => <span className="name clip">{name}</span> },
  { title: "Role", cell: ({ role }) => <span className="badge">{role}</span> },
  { title: "Database", kind: "minor", cell: ({ database }) => database ?? "All" },
  { title: "Created", kind: "minor", cell: ({ createdAt }) => <Time at={createdAt} /> },
  { title: "Actions", kind: "actions", cell: (token) => <Revoker token={token} /> },
];

export function TokensPage() {
  const [made, setMade] = useState<string>();
  const create = async (token: Value, options: KeyedOptions) =>
    setMade((await call("POST /api/tokens", { body: oneLine(token), options })).token);
  const actions = (
    <Opener icon={Plus} tone="primary" text="New token" writes>
      <CreateDialog
        title="New token"
        schema={NEW_TOKEN}
        initial={fromPlain({ role: "read-only" })}
        create={create}
      />
    </Opener>
  );
  return (
    <Page title="Tokens" actions={actions}>
      <PagedTable
        pages={usePages("GET /api/tokens")}
        columns={COLUMNS}
        keyOf={({ id }) => id}
        empty={<Empty icon={KeyRound} title="No stored tokens" />}
      />
      {made && (
        <Close value={() => setMade(undefined)}>
          <CredentialDialog label="Token" text={made} />
        </Close>
      )}
    </Page>
  );
}

function Revoker({ token: { id, name } }: { token: Schemas["Token"] }) {
  const isOwn = useMe().me?.id === id;
  return (
    <Remover verb="Revoke" what={name} remove={() => call("DELETE /api/tokens/{id}", { path: { id } })}>
      It stops working at once. {isOwn && <strong>This is the token that you are signed in with.</strong>}
    </Remover>
  );
}
