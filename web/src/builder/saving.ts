// Storing the draft, and noticing what others store meanwhile.

import { ConflictError, NotFoundError } from "@sdk/errors";
import { useState } from "react";
import { call, callExactly } from "../api/calls";
import { useApi, useChange } from "../api/queries";
import { oneLine } from "../json/text";
import { asText, get, type Value } from "../json/value";
import { toast } from "../ui/Toasts";

const WATCH_MS = 5000;

export interface Stored {
  name: string;
  version: number;
  definition: Value;
}

export async function readStored(name: string, version?: number): Promise<Stored> {
  const pipeline = await callExactly("GET /api/pipelines/{name}", { path: { name }, options: { version } });
  return {
    name,
    version: Number(asText(get(pipeline, "version"))),
    definition: get(pipeline, "definition") ?? null,
  };
}

async function store(definition: Value, over: Stored | undefined): Promise<Stored> {
  if (!over) {
    const { name, version } = await call("POST /api/pipelines", { body: oneLine(definition) });
    return { name, version, definition };
  }
  const path = { name: over.name };
  // The switch may have been flipped since. A definition that spells it out must not flip it back.
  const written = get(definition, "enabled");
  const keepsSwitch = written !== undefined && written === get(over.definition, "enabled");
  const enabled = keepsSwitch ? (await call("GET /api/pipelines/{name}", { path })).enabled : undefined;
  const body = oneLine({ definition, enabled, expectedVersion: over.version });
  return {
    ...over,
    version: (await call("PATCH /api/pipelines/{name}", { path, body })).version,
    definition,
  };
}

export type Saving = ReturnType<typeof useSaving>;

export function useSaving(initial: Stored | undefined) {
  const [stored, setStored] = useState(initial);
  /** Someone else's version, which a save ran into. */
  const [rival, setRival] = useState<Stored>();
  const versions = useApi(
    "GET /api/pipelines/{name}/versions",
    { path: { name: stored?.name ?? "" }, options: { limit: 1 } },
    { enabled: !!stored, refetchInterval: WATCH_MS },
  );
  const isDeleted = versions.error instanceof NotFoundError;
  const newest = isDeleted ? undefined : versions.data?.data[0]?.version;

  async function save(definition: Value, over = isDeleted ? undefined : stored): Promise<Stored | undefined> {
    try {
      const saved = await store(definition, over);
      toast(
        saved.version === over?.version
          ? `Saved. It is still version ${saved.version}`
          : `Saved version ${saved.version}`,
      );
      setStored(saved);
      return saved;
    } catch (error) {
      if (!(over && error instanceof ConflictError)) throw error;
      setRival(await readStored(over.name));
    }
  }
  const change = useChange((definition: Value) => save(definition));
  const look = useChange(async () => stored && setRival(await readStored(stored.name)));

  return {
    stored,
    rival,
    /** Someone else has deleted it, so a save creates it again. */
    isDeleted,
    newer:
      stored && newest !== undefined && newest > stored.version && !change.isPending ? newest : undefined,
    /** Gives undefined, and sets `rival`, if the version to replace is no longer the latest. */
    save,
    /** The same, with any failure as a toast. */
    change,
    showRival: () => look.mutate(),
    dismissRival: () => setRival(undefined),
    adopt: setStored,
  };
}
