// Reads and writes a stored pipeline, keeping its definition exactly as it was written.

import { NotFoundError } from "@sdk/errors";
import { call, callExactly } from "../api/calls";
import { oneLine } from "../json/text";
import { asText, get, type Value } from "../json/value";

export interface Stored {
  name: string;
  version: number;
  revision: string;
  enabled: boolean;
  definition: Value;
}

export const nameOf = (definition: Value) => asText(get(definition, "name"));

export async function readStored(name: string, version?: number): Promise<Stored> {
  const pipeline = await callExactly("GET /api/pipelines/{name}", { path: { name }, options: { version } });
  return {
    name,
    version: Number(asText(get(pipeline, "version"))),
    revision: asText(get(pipeline, "revision")),
    enabled: get(pipeline, "enabled") === true,
    definition: get(pipeline, "definition") ?? null,
  };
}

/** Returns the stored pipeline, or null if there is none of that name. */
export function findStored(name: string): Promise<Stored | null> {
  return readStored(name).catch((error) => {
    if (error instanceof NotFoundError) return null;
    throw error;
  });
}

/** Replaces the stored version `over`, or creates the pipeline if that is undefined. */
export async function writeStored(definition: Value, over: Stored | undefined): Promise<Stored> {
  const { name, version, revision, enabled } = await (over
    ? update(definition, over)
    : call("POST /api/pipelines", { body: oneLine(definition) }));
  return { name, version, revision, enabled, definition };
}

async function update(definition: Value, over: Stored) {
  const path = { name: over.name };
  // The pipeline may have been switched on or off since. An unchanged `enabled` must not switch it back.
  const written = get(definition, "enabled");
  const keepsSwitch = written !== undefined && written === get(over.definition, "enabled");
  const enabled = keepsSwitch ? (await call("GET /api/pipelines/{name}", { path })).enabled : undefined;
  const body = oneLine({ definition, enabled, expectedRevision: over.revision });
  return call("PATCH /api/pipelines/{name}", { path, body });
}
