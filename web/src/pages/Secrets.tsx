// The names of the stored secrets. A value can be set, and never read.

import { NotFoundError } from "@sdk/errors";
import type { Schemas } from "@sdk/types";
import { LockKeyhole, Pencil, Plus } from "lucide-react";
import { useState } from "react";
import { call } from "../api/calls";
import { usePages } from "../api/queries";
import { oneLine } from "../json/text";
import { ActionDialog, Opener, Remover } from "../ui/Dialog";
import { formatInstant } from "../ui/format";
import { Empty } from "../ui/Notice";
import { Page } from "../ui/Page";
import { type Column, PagedTable } from "../ui/Table";
import { Time } from "../ui/Time";

type Secret = Schemas["Secret"];

const COLUMNS: Column<Secret>[] = [
  { title: "Secret", kind: "wide", cell: ({ name }) => <span className="name mono clip">{name}</span> },
  { title: "Set", cell: ({ updatedAt }) => <Time at={updatedAt} /> },
  {
    title: "Actions",
    kind: "actions",
    cell: ({ name, updatedAt }) => (
      <>
        <Opener icon={Pencil} tone="quiet" label={`Replace ${name}`}>
          <SecretDialog known={{ name, updatedAt }} />
        </Opener>
        <Remover what={name} remove={() => call("DELETE /api/secrets/{name}", { path: { name } })}>
          Steps that read it will fail.
        </Remover>
      </>
    ),
  },
];

export function SecretsPage() {
  const secrets = usePages("GET /api/secrets");
  const actions = (
    <Opener icon={Plus} tone="primary" text="New secret" writes>
      <SecretDialog />
    </Opener>
  );
  const empty = (
    <Empty icon={LockKeyhole} title="No secrets yet">
      Steps read them as <code>{"{{secrets.NAME}}"}</code>. They are stored encrypted, and never shown again.
    </Empty>
  );
  return (
    <Page title="Secrets" actions={actions}>
      <PagedTable pages={secrets} columns={COLUMNS} keyOf={({ name }) => name} empty={empty} />
    </Page>
  );
}

function findSecret(name: string): Promise<Secret | undefined> {
  return call("GET /api/secrets/{name}", { path: { name } }).catch((error) => {
    if (error instanceof NotFoundError) return undefined;
    throw error;
  });
}

/**
 * A replaced value cannot be recovered, so the dialog warns before it replaces one that the user has not
 * seen listed.
 */
function SecretDialog({ known }: { known?: Secret }) {
  const [name, setName] = useState(known?.name ?? "");
  const [value, setValue] = useState("");
  const [seen, setSeen] = useState(known);
  async function store() {
    const stored = await findSecret(name);
    if (stored && (seen?.name !== name || seen.updatedAt !== stored.updatedAt)) {
      setSeen(stored);
      const when = formatInstant(stored.updatedAt);
      throw new Error(
        `The secret ${name} already has a value, set on ${when}. Replace overwrites it for good.`,
      );
    }
    const expected = { updatedAt: stored?.updatedAt ?? null };
    await call("PUT /api/secrets/{name}", { path: { name }, body: oneLine({ value, expected }) });
  }
  return (
    <ActionDialog
      title={known ? `Replace ${known.name}` : "New secret"}
      action={seen?.name === name ? "Replace" : "Store"}
      submit={store}
    >
      {!known && (
        <label className="field">
          Name
          <input
            required
            className="mono"
            placeholder="e.g. API_TOKEN"
            value={name}
            onChange={(event) => setName(event.target.value)}
          />
        </label>
      )}
      <label className="field">
        Value
        {/* A password input would drop the line breaks of a key. */}
        <textarea
          required
          className="mono masked"
          autoComplete="off"
          spellCheck={false}
          value={value}
          onChange={(event) => setValue(event.target.value)}
        />
      </label>
      {value !== value.trim() && (
        <p className="finding" data-status="waiting">
          It begins or ends with a space or a line break, which will be kept.
        </p>
      )}
    </ActionDialog>
  );
}
