// Dialogs that compare versions: to restore an old one, or to choose between someone else's and the draft.

import { unifiedMergeView } from "@codemirror/merge";
import { useQuery } from "@tanstack/react-query";
import { useMemo, useState } from "react";
import { useApi, useMe } from "../api/queries";
import { print } from "../json/text";
import { equal, get, set, type Value } from "../json/value";
import { Button } from "../ui/Button";
import { ActionDialog } from "../ui/Dialog";
import { Editor } from "../ui/Editor";
import { DOCUMENT, READ_ONLY } from "../ui/editing";
import { formatInstant } from "../ui/format";
import { Pending } from "../ui/Notice";
import type { Draft } from "./draft";
import { withMoves, withoutLayout } from "./merging";
import type { Conflict, Saving } from "./saving";
import { readStored, type Stored } from "./stored";

const DRAFT = 0;

export function Difference({
  from,
  to,
  same = "These are the same.",
}: {
  from: Value;
  to: Value;
  same?: string;
}) {
  const [original, text] = useMemo(() => [print(withoutLayout(from)), print(withoutLayout(to))], [from, to]);
  if (original === text) return <p className="difference muted">{same}</p>;
  const marks = unifiedMergeView({
    original,
    mergeControls: false,
    collapseUnchanged: { margin: 3 },
    diffConfig: { timeout: 300 },
  });
  return (
    <div className="difference">
      <Editor
        key={original + text}
        label="Differences"
        look="document"
        text={text}
        extensions={[DOCUMENT, READ_ONLY, marks]}
      />
    </div>
  );
}

function useVersion(name: string, version: number, draft: Value) {
  const query = useQuery({
    queryKey: ["version", name, version],
    queryFn: () => readStored(name, version),
    enabled: version !== DRAFT,
  });
  return { definition: version === DRAFT ? draft : query.data?.definition, error: query.error };
}

export function VersionsDialog(props: { saving: Saving; stored: Stored; draft: Draft; isChanged: boolean }) {
  const { saving, stored, draft, isChanged } = props;
  const { name, version } = stored;
  const { canWrite } = useMe();
  const versions =
    useApi("GET /api/pipelines/{name}/versions", { path: { name }, options: { limit: 1000 } }).data?.data ??
    [];
  const [chosen, setOlder] = useState(isChanged ? version : undefined);
  const older = chosen ?? versions.find((each) => each.version < version)?.version ?? version;
  const [newer, setNewer] = useState(isChanged ? DRAFT : version);
  const from = useVersion(name, older, draft.value);
  const to = useVersion(name, newer, draft.value);
  const options = versions.map(({ version, createdAt }) => (
    <option key={version} value={version}>
      Version {version}, {formatInstant(createdAt)}
    </option>
  ));

  async function restore() {
    const restored = set(from.definition, ["enabled"], get(stored.definition, "enabled"));
    draft.change(() => restored);
    await saving.save(restored);
  }
  return (
    <ActionDialog
      title="Versions"
      isWide
      action={`Restore version ${older}`}
      disabled={!canWrite || !from.definition || (older === version && !isChanged)}
      submit={restore}
    >
      <div className="row wrap">
        <label className="row">
          From
          <select value={older} onChange={(event) => setOlder(Number(event.target.value))}>
            {options}
          </select>
        </label>
        <label className="row">
          to
          <select value={newer} onChange={(event) => setNewer(Number(event.target.value))}>
            {isChanged && <option value={DRAFT}>Your unsaved changes</option>}
            {options}
          </select>
        </label>
      </div>
      {from.definition && to.definition ? (
        <Difference from={from.definition} to={to.definition} />
      ) : (
        <Pending error={from.error ?? to.error} />
      )}
      <p className="hint">Restoring saves it as a new version. Undo brings back what you have now.</p>
    </ActionDialog>
  );
}

export function ConflictDialog({
  saving,
  conflict,
  draft,
}: {
  saving: Saving;
  conflict: Conflict;
  draft: Draft;
}) {
  const { theirs, holdsRun } = conflict;
  const { canWrite } = useMe();
  const base = saving.stored?.definition ?? null;
  const hasMoves = !equal(withMoves(base, base, draft.value), base);
  return (
    <ActionDialog
      title={
        theirs.version === saving.stored?.version
          ? "The layout was changed elsewhere"
          : `Version ${theirs.version} was saved elsewhere`
      }
      isWide
      action="Save mine over it"
      tone="danger"
      disabled={!canWrite}
      submit={() => saving.keepMine(conflict)}
    >
      <div className="row wrap">
        <p className="grow">
          This is what yours would change in it.
          {hasMoves && " The steps that you moved would go where you put them."}
          {holdsRun && " Your run starts on whichever you choose."}
        </p>
        <Button onClick={() => saving.takeTheirs(conflict)}>Open version {theirs.version} instead</Button>
      </div>
      <Difference from={theirs.definition} to={draft.value} same="They differ only in their layout." />
    </ActionDialog>
  );
}
