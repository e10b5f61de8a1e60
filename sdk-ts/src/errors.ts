// The errors that the SDK throws on purpose. They have the names and codes of Python's.

import type { Issue } from "./types.js";

export class StepwellError extends Error {
  override name = "StepwellError";
  readonly code: string = "error";
  /** The HTTP status, if a server answered. */
  readonly status: number | undefined;
  /** What is wrong with a definition. */
  readonly issues: Issue[];

  constructor(message: string, details: { status?: number; issues?: Issue[] } = {}) {
    const issues = details.issues ?? [];
    super([issues.length ? `${message}:` : message, ...issues.map(describe)].join("\n  "));
    this.status = details.status;
    this.issues = issues;
  }
}

/** A definition, value or argument was refused. Nothing was stored. */
export class InvalidError extends StepwellError {
  override name = "InvalidError";
  override readonly code: string = "invalid";
}

/** A value is past the limit on size or nesting. */
export class TooLargeError extends InvalidError {
  override name = "TooLargeError";
  override readonly code = "too_large";
}

export class UnauthorizedError extends StepwellError {
  override name = "UnauthorizedError";
  override readonly code = "unauthorized";
}

export class ForbiddenError extends StepwellError {
  override name = "ForbiddenError";
  override readonly code = "forbidden";
}

export class NotFoundError extends StepwellError {
  override name = "NotFoundError";
  override readonly code = "not_found";
}

/** The request contradicts what is stored: a taken name, a reused key, a finished run. */
export class ConflictError extends StepwellError {
  override name = "ConflictError";
  override readonly code = "conflict";
}

/** A queue or the server is at its limit. Nothing was done; try again later. */
export class QueueFullError extends StepwellError {
  override name = "QueueFullError";
  override readonly code = "queue_full";
}

/** The server cannot use its database. */
export class StorageError extends StepwellError {
  override name = "StorageError";
  override readonly code = "storage";
}

/** The server did not answer, or is stopping. What was asked may or may not have been done. */
export class UnreachableError extends StepwellError {
  override name = "UnreachableError";
  override readonly code = "unreachable";
}

/** `wait` ran out of time. The run goes on. */
export class TimeoutError extends StepwellError {
  override name = "TimeoutError";
  override readonly code = "timeout";
}

export const BY_CODE = new Map<string, typeof StepwellError>([
  ["invalid", InvalidError],
  ["too_large", TooLargeError],
  ["unauthorized", UnauthorizedError],
  ["forbidden", ForbiddenError],
  ["not_found", NotFoundError],
  ["conflict", ConflictError],
  ["queue_full", QueueFullError],
  ["storage", StorageError],
  ["unreachable", UnreachableError],
]);

function describe({ step, path, message }: Issue): string {
  const where = step === null ? path : `${path} (step '${step.slice(0, 64)}')`;
  return where ? `${where}: ${message}` : message;
}
