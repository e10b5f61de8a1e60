// Saves the draft, and notices what other people save meanwhile.
//
// A save names the revision that it replaces. If another is stored, moves of steps are merged, and any other
// change is a conflict for the user to settle. A save that gets no reply is remembered, and counts as done
// once its definition is found stored.

import { ConflictError, NotFoundError, UnreachableError } from "@sdk/errors";
import { transientIfUnexplained } from "@sdk/retryWindow";
import { useIsMutating, useQuery } from "@tanstack/react-query";
import { useEffect, useEffectEvent, useRef, useState } from "react";
import { equal, get, set, type Value } from "../json/value";
import { toast } from "../ui/Toasts";
import type { Draft } from "./draft";
import { canMerge, withMoves } from "./merging";
import { useSettled } from "./settled";
import { findStored, nameOf, type Stored, writeStored } from "./stored";

const WATCH_MS = 5000;

export interface Conflict {
  theirs: Stored;
  /** Whether a run will start once the conflict is settled. */
  holdsRun: boolean;
  end: (isSettled: boolean) => void;
}

export type Saving = ReturnType<typeof useSaving>;

export const nameTaken = (name: string) => `a pipeline called ${name} already exists; choose another name`;

export function useSaving(initial: Stored | undefined, draft: Draft) {
  /** The stored version that the draft is based on. */
  const [stored, setStored] = useState(initial);
  const [conflict, setConflict] = useState<Conflict>();
  const unanswered = useRef<Value[]>([]);
  const isBusy = useIsMutating() > 0;

  const typedName = useSettled(nameOf(draft.value));
  const name = stored?.name ?? typedName;
  // The revision is in the key, so that an answer from before a save is not taken for a later change.
  const latest = useQuery({
    queryKey: ["latest", name, stored?.revision],
    queryFn: () => findStored(name),
    enabled: !!name,
    refetchInterval: () => (stored || unanswered.current.length ? WATCH_MS : false),
    gcTime: 0,
  }).data;
  const isDeleted = !!stored && latest === null;

  function adopt(saved: Stored) {
    unanswered.current = [];
    setStored(saved);
    // A stored pipeline keeps its name, so Undo must not bring back an earlier one.
    if (!stored) draft.amend((it) => (nameOf(it) === saved.name ? it : set(it, ["name"], saved.name)));
  }
  function confirm(saved: Stored): undefined {
    const { version } = saved;
    toast(version === stored?.version ? `Saved. It is still version ${version}` : `Saved version ${version}`);
    adopt(saved);
  }
  /** Returns `found` if it was stored by one of our saves that got no reply. */
  function asOwn(found: Stored | null | undefined): Stored | undefined {
    if (!found || found.revision === stored?.revision) return undefined;
    const definition = unanswered.current.find((sent) => equal(sent, found.definition));
    return definition === undefined ? undefined : { ...found, definition };
  }

  const follow = useEffectEvent((found: Stored) => {
    const own = asOwn(found);
    if (own) return confirm(own);
    // If the definition spells out `enabled` and the switch has been flipped, the draft follows the switch.
    const written = get(stored?.definition, "enabled");
    if (found.revision !== stored?.revision || written !== !found.enabled) return;
    const flip = (it: Value) => (get(it, "enabled") === written ? set(it, ["enabled"], found.enabled) : it);
    setStored({ ...found, definition: flip(stored.definition) });
    draft.amend(flip);
  });
  useEffect(() => void (latest && !isBusy && follow(latest)), [latest, isBusy]);

  /** Tries to save. Returns someone else's stored version if that conflicts with the save. */
  async function attempt(mine: Value, over: Stored | undefined): Promise<Stored | undefined> {
    try {
      return confirm(await writeStored(mine, over));
    } catch (error) {
      if (transientIfUnexplained(error) instanceof UnreachableError) {
        unanswered.current.push(mine);
        const own = asOwn(await findStored(nameOf(mine)).catch(() => null));
        if (own?.definition === mine) return confirm(own);
        throw new Error("the server did not confirm the save. Your changes are still here; save again");
      }
      if (error instanceof NotFoundError) {
        throw new Error("this pipeline was deleted elsewhere. Save again to create it anew");
      }
      const theirs = error instanceof ConflictError && (await findStored(nameOf(mine)));
      if (!theirs || theirs.revision === over?.revision) throw error;
      if (asOwn(theirs)) return attempt(mine, theirs);
      if (!stored) throw new Error(nameTaken(theirs.name));
      const base = over ?? stored;
      return canMerge(base.definition, mine, theirs.definition) ? overwrite(mine, base, theirs) : theirs;
    }
  }
  async function overwrite(mine: Value, base: Stored, theirs: Stored): Promise<Stored | undefined> {
    const withTheirMoves = (it: Value) => withMoves(it, base.definition, theirs.definition);
    const newer = await attempt(withTheirMoves(mine), theirs);
    if (!newer) draft.amend(withTheirMoves);
    return newer;
  }
  function ask(theirs: Stored, holdsRun = false): Promise<boolean> {
    return new Promise((resolve) => {
      function end(isSettled: boolean) {
        setConflict(undefined);
        resolve(isSettled);
      }
      setConflict({ theirs, holdsRun, end });
    });
  }

  return {
    stored,
    conflict,
    /** Whether someone else has deleted the pipeline, so that a save will create it again. */
    isDeleted,
    /** Whether the stored pipeline is on. */
    isEnabled: stored && !isDeleted ? (latest ?? stored).enabled : undefined,
    isNameTaken: !stored && !isBusy && latest?.name === nameOf(draft.value),
    newer: stored && latest && latest.version > stored.version && !isBusy ? latest : undefined,
    compare: (theirs: Stored) => void ask(theirs),
    /** Saves, and waits for any conflict to be settled. Returns false if the user leaves one unsettled. */
    async save(mine: Value, holdsRun = false): Promise<boolean> {
      if (stored && nameOf(mine) !== stored.name) throw new Error(cannotRename(stored.name));
      const theirs = await attempt(mine, isDeleted ? undefined : stored);
      return !theirs || ask(theirs, holdsRun);
    },
    async keepMine(open: Conflict) {
      const theirs = await overwrite(draft.value, stored ?? open.theirs, open.theirs);
      if (!theirs) return open.end(true);
      setConflict({ ...open, theirs });
      throw new Error("yet another change has been saved; it is shown now");
    },
    /**
     * Adopts the other person's version. The user's own moves stay, unless a run is about to leave the page.
     */
    takeTheirs({ theirs, holdsRun, end }: Conflict) {
      const keepsMoves = !holdsRun && theirs.version !== stored?.version;
      draft.change((mine) =>
        keepsMoves ? withMoves(theirs.definition, stored?.definition, mine) : theirs.definition,
      );
      adopt(theirs);
      end(true);
    },
  };
}

export const cannotRename = (name: string) =>
  `a stored pipeline keeps its name; change it back to ${name}, or paste its text into a new pipeline`;
