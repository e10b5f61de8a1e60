// The builder: edits one draft on a canvas or as text, and saves, validates and runs it.

import "./builder.css";
import type { Schemas } from "@sdk/types";
import { History, Play, Redo2, Save, Undo2 } from "lucide-react";
import { useEffect, useEffectEvent, useMemo, useState } from "react";
import { useChange, useMe } from "../api/queries";
import { linkTo } from "../app/links";
import { oneLine } from "../json/text";
import type { Value } from "../json/value";
import { Button, Choice } from "../ui/Button";
import { Close, Opener } from "../ui/Dialog";
import { Page } from "../ui/Page";
import { toast } from "../ui/Toasts";
import { useAdvice } from "./advice";
import { Canvas } from "./Canvas";
import { type Format, useDraft } from "./draft";
import { FindingList, ValidateButton } from "./FindingList";
import { type Focus, focusOn, pathOf, within } from "./focus";
import { Inspector } from "./Inspector";
import { LeaveGuard } from "./LeaveGuard";
import { Notices } from "./Notices";
import { RecentRuns } from "./RecentRuns";
import { RunDialog } from "./RunDialog";
import { Source } from "./Source";
import { PipelineSwitch } from "./Stopping";
import { useSaving } from "./saving";
import { useScreen } from "./screen";
import { useShortcuts } from "./shortcuts";
import { nameOf, type Stored } from "./stored";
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
  const screen = useScreen(draft);
  const saving = useSaving(props.stored, draft);
  const { canWrite } = useMe();
  const { stored, conflict } = saving;
  const [view, setView] = useState<"Canvas" | Format>("Canvas");
  const [wanted, setWanted] = useState<Focus>({ block: [] });
  const [showsFindings, setShowsFindings] = useState(false);

  // Redo may bring back unfinished text, which only its own view can show.
  const { typed } = draft;
  if (typed?.isUnread && typed.format !== view) setView(typed.format);
  const text = useMemo(() => oneLine(draft.value), [draft.value]);
  const keptText = useMemo(() => oneLine(stored?.definition ?? initial), [stored, initial]);
  const focus = within(draft.value, wanted);
  const validation = useValidation(text, useAdvice(draft.value, saving));
  const isChanged = text !== keptText || screen.isAheadOfDraft;
  const isUnsaved = isChanged || !stored || saving.isDeleted;

  const save = async (holdsRun?: boolean) => saving.save(await screen.definition(), holdsRun);
  const saver = useChange(() => save());
  const canSave = canWrite && isUnsaved && !saver.isPending;
  const saveNow = () => saver.mutate(undefined, { onError: () => setShowsFindings(validation.issues > 0) });
  const whenInDraft = (act: () => void) =>
    void screen.definition().then(act, (error: Error) => toast(error.message, "failed"));

  function setFocus(to: Focus) {
    const leaves = pathOf(to).join() !== pathOf(focus).join();
    if (leaves && screen.refusal) toast(`The name was not changed. ${screen.refusal}`, "waiting");
    setWanted(to);
  }

  const announce = useEffectEvent((name: string) => props.stored || onCreated(name));
  const name = stored?.name;
  useEffect(() => void (name && announce(name)), [name]);

  // The text views have the text editor's own history.
  useShortcuts({
    s: canSave ? saveNow : undefined,
    ...(view === "Canvas" && { z: draft.undo, Z: draft.redo, y: draft.redo }),
  });

  const parts = { catalog, draft, focus, setFocus, saving, findings: validation.findings };
  return (
    <Page
      fills
      title={name ?? (nameOf(draft.value) || "New pipeline")}
      parent={{ label: "Pipelines", to: linkTo(["pipelines"]) }}
      badges={
        <>
          {stored && <span className="badge">v{stored.version}</span>}
          {name && saving.isEnabled !== undefined && (
            <span className="row state">
              <PipelineSwitch name={name} isOn={saving.isEnabled} />
              {saving.isEnabled ? "On" : "Off"}
            </span>
          )}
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
            options={["Canvas", "JSON", "YAML"]}
            chosen={view}
            onChoose={(to) => whenInDraft(() => setView(to))}
          />
          <Button icon={Undo2} tone="quiet" label="Undo" disabled={!draft.undo} onClick={draft.undo} />
          <Button icon={Redo2} tone="quiet" label="Redo" disabled={!draft.redo} onClick={draft.redo} />
          <ValidateButton
            validation={validation}
            unreadable={typed?.fault && typed.format}
            onClick={() => whenInDraft(() => setShowsFindings(true))}
          />
          {stored && !saving.isDeleted && (
            <Opener icon={History} text="Versions">
              <VersionsDialog saving={saving} stored={stored} draft={draft} isChanged={isChanged} />
            </Opener>
          )}
          {stored && <RecentRuns name={stored.name} />}
          <Button icon={Save} disabled={!canSave} isBusy={saver.isPending} onClick={saveNow}>
            Save
          </Button>
          <Opener icon={Play} tone="primary" text="Run" disabled={typed?.isUnread} writes>
            <RunDialog
              definition={draft.value}
              save={isUnsaved ? () => save(true) : undefined}
              newerVersion={saving.newer?.version}
            />
          </Opener>
        </>
      }
    >
      <Notices saving={saving} compare={(theirs) => whenInDraft(() => saving.compare(theirs))} />
      <div className="workbench">
        <div className="workbench-main">
          {view === "Canvas" ? (
            <Canvas {...parts} />
          ) : (
            <Source {...parts} format={view} setFormat={setView} />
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
        {view === "Canvas" && <Inspector {...parts} text={text} noteHeldInput={screen.noteHeldInput} />}
      </div>
      {conflict && (
        <Close value={() => conflict.end(false)}>
          <ConflictDialog saving={saving} conflict={conflict} draft={draft} />
        </Close>
      )}
      <LeaveGuard isChanged={isChanged} />
    </Page>
  );
}
