// Trying again through a server's restart or a full queue, for calls that are safe to repeat.

import { QueueFullError, StepwellError, StorageError, UnreachableError } from "./errors.js";

const FIRST_NAP_MS = 50;
const LONGEST_NAP_MS = 1000;

export function isPassing(error: unknown): error is Error {
  return (
    error instanceof UnreachableError || error instanceof StorageError || error instanceof QueueFullError
  );
}

/** A 500, or a proxy's page during a deploy, refuses nothing, so a worker repeats the call. */
export function passingIfUnexplained(error: unknown): unknown {
  return error instanceof StepwellError && error.code === "error"
    ? new UnreachableError(error.message)
    : error;
}

export class Patience {
  readonly #signal: AbortSignal | undefined;
  readonly #outageMs: number;
  #failingSinceMs: number | undefined;
  #napMs = FIRST_NAP_MS;

  constructor(signal: AbortSignal | undefined, outageMs = 60_000) {
    this.#signal = signal;
    this.#outageMs = outageMs;
  }

  get isFailing(): boolean {
    return this.#failingSinceMs !== undefined;
  }

  /** The server has answered. */
  renew(): void {
    this.#failingSinceMs = undefined;
    this.#napMs = FIRST_NAP_MS;
  }

  /** Naps after a passing error. Throws any other, and one of an outage that has lasted too long. */
  async bear(error: unknown): Promise<void> {
    this.#failingSinceMs ??= performance.now();
    if (!isPassing(error) || performance.now() - this.#failingSinceMs >= this.#outageMs) throw error;
    await nap(this.#napMs, this.#signal);
    this.#signal?.throwIfAborted();
    this.#napMs = Math.min(this.#napMs * 2, LONGEST_NAP_MS);
  }
}

/** Resolves after that long, or as soon as `until` is aborted. It leaves no timer behind. */
export function nap(durationMs: number, until?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const wake = () => {
      clearTimeout(timer);
      until?.removeEventListener("abort", wake);
      resolve();
    };
    const timer = setTimeout(wake, timerMs(durationMs));
    if (until?.aborted) wake();
    else until?.addEventListener("abort", wake);
  });
}

/** A timer of more than 24 days would fire at once. */
export function timerMs(durationMs: number): number {
  return Math.min(durationMs, 2 ** 31 - 1);
}
