// Retries calls that are safe to repeat, through transient errors such as a restart or a full queue.

import { QueueFullError, StepwellError, StorageError, UnreachableError } from "./errors.js";

const FIRST_DELAY_MS = 50;
const LONGEST_DELAY_MS = 1000;

export function isTransient(error: unknown): error is Error {
  return (
    error instanceof UnreachableError || error instanceof StorageError || error instanceof QueueFullError
  );
}

/** Treats an error with no code, such as a 500 or a proxy's page during a deploy, as transient. */
export function transientIfUnexplained(error: unknown): unknown {
  return error instanceof StepwellError && error.code === "error"
    ? new UnreachableError(error.message)
    : error;
}

export class RetryWindow {
  readonly #signal: AbortSignal | undefined;
  readonly #outageMs: number;
  #failingSinceMs: number | undefined;
  #delayMs = FIRST_DELAY_MS;

  constructor(signal: AbortSignal | undefined, outageMs = 60_000) {
    this.#signal = signal;
    this.#outageMs = outageMs;
  }

  get isFailing(): boolean {
    return this.#failingSinceMs !== undefined;
  }

  /** Starts the window and the back-off afresh, because the server has answered. */
  reset(): void {
    this.#failingSinceMs = undefined;
    this.#delayMs = FIRST_DELAY_MS;
  }

  /**
   * Backs off after a transient error. Throws any other error, and any once the outage has lasted too long.
   */
  async backOff(error: unknown): Promise<void> {
    this.#failingSinceMs ??= performance.now();
    if (!isTransient(error) || performance.now() - this.#failingSinceMs >= this.#outageMs) throw error;
    await sleep(this.#delayMs, this.#signal);
    this.#signal?.throwIfAborted();
    this.#delayMs = Math.min(this.#delayMs * 2, LONGEST_DELAY_MS);
  }
}

/** Resolves after that long, or as soon as `until` is aborted. It leaves no timer behind. */
export function sleep(durationMs: number, until?: AbortSignal): Promise<void> {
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

/** Caps a delay, because a timer of more than 24 days would fire at once. */
export function timerMs(durationMs: number): number {
  return Math.min(durationMs, 2 ** 31 - 1);
}
