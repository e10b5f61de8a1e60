// Caches the executions of runs that parked on this worker, so that each wait does not cost a replay.

import type { Execution } from "./execution.js";

const MAX_RUNS = 1024;
const MAX_BYTES = 32 * 2 ** 20;

export class ParkedRuns {
  readonly #bySeed = new Map<string, Execution>();
  #sizeBytes = 0;

  take(seed: string): Execution | undefined {
    const execution = this.#bySeed.get(seed);
    this.#bySeed.delete(seed);
    this.#sizeBytes -= execution?.sizeBytes ?? 0;
    return execution;
  }

  /** Caches an execution. Past the limits, the runs that have been parked longest are dropped. */
  put(execution: Execution): void {
    this.take(execution.job.seed);
    if (execution.sizeBytes > MAX_BYTES) return;
    this.#bySeed.set(execution.job.seed, execution);
    this.#sizeBytes += execution.sizeBytes;
    for (const seed of this.#bySeed.keys()) {
      if (this.#bySeed.size <= MAX_RUNS && this.#sizeBytes <= MAX_BYTES) break;
      this.take(seed);
    }
  }
}
