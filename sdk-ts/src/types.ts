// Plain names for the generated types.

import type { components } from "./schema.generated.js";

/** Every schema of the API, by name. */
export type Schemas = components["schemas"];

export type Approval = Schemas["Approval"];
export type Definition = Schemas["Definition"];
export type Event = Schemas["Event"];
export type Hook = Schemas["Hook"];
export type SignalWarning = Schemas["SignalWarning"];
export type Issue = Schemas["Issue"];
export type Pipeline = Schemas["Pipeline"];
export type Run = Schemas["Run"];
export type RunStatus = Schemas["RunStatus"];
export type RunSummary = Schemas["RunSummary"];
export type Stats = Schemas["Stats"];
export type Step = Schemas["Step"];
export type Validation = Schemas["Validation"];
export type WebhookLog = Schemas["WebhookLog"];

export interface CallOptions {
  /** The database to use instead of the client's. */
  dbName?: string;
  /** Aborts the call, which then rejects with the signal's reason. */
  signal?: AbortSignal;
}

export interface KeyedOptions extends CallOptions {
  /** A call that is repeated with the same key takes effect once. */
  idempotencyKey?: string;
}
