// One draft, on a canvas or as JSON, and all that can be done with it.

import "./builder.css";
import type { Schemas } from "@sdk/types";
import { History, Play, Redo2, Save, Undo2 } from "lucide-react";
import { useEffect, useEffectEvent, useMemo, useState } from "react";
import { useMe } from "../api/queries";
import { linkTo } from "../app/links";
import { type JsonError, oneLine } from "../json/text";
import { asText, get, type Value } from "../json/value";
import { Button, Choice } from "../ui/Button";
import { Close, Opener } from "../ui/Dialog";
import { Notice } from "../ui/Notice";
import { Page } from "../ui/Page";
import { toast } from "../ui/Toasts";
import { Canvas } from "./Canvas";
import { useDraft } from "./draft";
import { FindingList, ValidateButton } from "./FindingList";
import { type Focus, focusOn, within } from "./focus";
import { Inspector } from "./Inspector";
import { LeaveGuard } from "./LeaveGuard";
import { RecentRuns } from "./RecentRuns";
import { RunDialog } from "./RunDialog";
import { Source } from "./Source";
import { type Stored, useSaving } from "./saving";
import { useShortcuts } from "./shortcuts";
import { ConflictDialog, VersionsDialog } from "./Versions";
import { useValidation } from "./validation";

interface BuilderProps {
  catalog: Schemas["Catalog"];
  initial: Value;
  stored: Stored | undefined;
  onCreated: (name: string) => void;
}

export function Builder({ catalog, initial, onCreated, ...props }: BuilderProps) {
  const draft = useDraft(initial);
  const saving = useSaving(props.stored);
  const { canWrite } = useMe();
  const { stored, rival } = saving;
  const [view, setView] = useState<"Canvas" | "JSON">("Canvas");
  const [wanted, setFocus] = useState<Focus>({ block: [] });
  const [showsFindings, setShowsFindings] = useState(false);
  /** Set while the JSON view holds text that is not JSON, and so is not in the draft. */
  const [syntaxError, setSyntaxError] = useState<JsonError>();

  const text = useMemo(() => oneLine(draft.value), [draft.value]);
  const keptText = useMemo(() => oneLine(stored?.definition ?? initial), [stored, initial]);
  const focus = within(draft.value, wanted);
  const validation = useValidation(text);
  const isChanged = text !== keptText || !!syntaxError;
  const isUnsaved = isChanged || !stored || saving.isDeleted;
  const canSave = canWrite && isUnsaved && !saving.change.isPending;

  function whenParsed(act: () => void) {
    if (syntaxError) toast(`Fix the JSON first. ${syntaxError.message}`, "failed");
    else act();
  }
  const save = () =>
    whenParsed(() =>
      saving.change.mutate(draft.value, { onError: () => setShowsFindings(validation.issues > 0) }),
    );

  const announce = useEffectEvent((name: string) => props.stored || onCreated(name));
  const name = stored?.name;
  useEffect(() => void (name && announce(name)), [name]);

  // The JSON view has the text editor's own history.
  useShortcuts({
    s: canSave ? save : undefined,
    ...(view === "Canvas" && { z: draft.undo, Z: draft.redo, y: draft.redo }),
  });

  const parts = { catalog, draft, focus, setFocus, findings: validation.findings };
  return (
    <Page
      fills
      title={name ?? (asText(get(draft.value, "name")) || "New pipeline")}
      parent={{ label: "Pipelines", to: linkTo(["pipelines"]) }}
      badges={
        <>
          {stored && <span className="badge">v{stored.version}</span>}
          {isUnsaved && (
            <span className="badge" data-status="waiting">
              Unsaved
            </span>
          )}
        </>
      }
      actions={
        <>
          <Choice
            label="View"
            options={["Canvas", "JSON"]}
            chosen={view}
            onChoose={(to) => whenParsed(() => setView(to))}
          />
          <Button icon={Undo2} tone="quiet" label="Undo" disabled={!draft.undo} onClick={draft.undo} />
          <Button icon={Redo2} tone="quiet" label="Redo" disabled={!draft.redo} onClick={draft.redo} />
          <ValidateButton
            validation={validation}
            hasSyntaxError={!!syntaxError}
            onClick={() => whenParsed(() => setShowsFindings(true))}
          />
          {stored && !saving.isDeleted && (
            <Opener icon={History} text="Versions">
              <VersionsDialog saving={saving} stored={stored} draft={draft} isChanged={isChanged} />
            </Opener>
          )}
          {stored && <RecentRuns name={stored.name} />}
          <Button icon={Save} disabled={!canSave} isBusy={saving.change.isPending} onClick={save}>
            Save
          </Button>
          <Opener icon={Play} tone="primary" text="Run" disabled={!!syntaxError} writes>
            <RunDialog
              definition={draft.value}
              save={isUnsaved ? async () => !!(await saving.save(draft.value)) : undefined}
            />
          </Opener>
        </>
      }
    >
      {saving.isDeleted && (
        <Notice status="failed" role="alert">
          This pipeline was deleted elsewhere. Save creates it again.
        </Notice>
      )}
      {saving.newer && (
        <Notice status="waiting" role="alert">
          <div className="row">
            <span className="grow">Version {saving.newer} was saved elsewhere, after you opened this.</span>
            <Button onClick={saving.showRival}>Compare</Button>
          </div>
        </Notice>
      )}
      <div className="workbench">
        <div className="workbench-main">
          {view === "Canvas" ? (
            <Canvas {...parts} />
          ) : (
            <Source {...parts} error={syntaxError} setError={setSyntaxError} />
          )}
          {showsFindings && (
            <FindingList
              definition={draft.value}
              validation={validation}
              onChoose={(path) => setFocus(focusOn(path))}
              onClose={() => setShowsFindings(false)}
            />
          )}
        </div>
        {view === "Canvas" && <Inspector {...parts} text={text} isStored={!!stored} />}
      </div>
      {rival && (
        <Close value={saving.dismissRival}>
          <ConflictDialog saving={saving} rival={rival} draft={draft} />
        </Close>
      )}
      <LeaveGuard isChanged={isChanged} />
    </Page>
  );
}
