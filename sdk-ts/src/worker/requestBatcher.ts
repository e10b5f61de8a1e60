// Sends a worker's exchanges. Small ones that are made at the same moment are batched into one request.
// If a batch fails, each exchange is sent again alone, so that an error always belongs to one run.

import { stringify } from "../json.js";
import type { Transport } from "../transport.js";
import type { News } from "./protocol.js";

/** The size limit of a batched exchange's commands, which keeps a full batch under a megabyte. */
export const SHARED_BYTES = 2 ** 13;
const EXCHANGES_PER_REQUEST = 100;

export interface Exchange {
  lease: string;
  /** The exchange's body, as JSON text. */
  body: string;
  signal: AbortSignal;
  silenceMs: number;
}

interface Batch {
  exchanges: Exchange[];
  answers: Promise<(News | null)[]>;
}

export class RequestBatcher {
  readonly transport: Transport;
  #open: Batch | undefined;

  constructor(transport: Transport) {
    this.transport = transport;
  }

  alone({ lease, body, signal, silenceMs }: Exchange): Promise<News> {
    const call = { path: { lease }, body, options: { signal }, silenceMs };
    return this.transport.call("POST /api/workflows/jobs/{lease}", call);
  }

  async shared(exchange: Exchange): Promise<News> {
    if (!this.#open || this.#open.exchanges.length === EXCHANGES_PER_REQUEST) {
      const exchanges: Exchange[] = [];
      this.#open = { exchanges, answers: new Promise(setImmediate).then(() => this.#send(exchanges)) };
    }
    const { exchanges, answers } = this.#open;
    const position = exchanges.push(exchange) - 1;
    return (await answers)[position] ?? this.alone(exchange);
  }

  /**
   * Sends a batch with its first exchange's signal and timeout. A worker's runs have one lease time and are
   * abandoned together, so those serve for all.
   */
  async #send(exchanges: Exchange[]): Promise<(News | null)[]> {
    if (this.#open?.exchanges === exchanges) this.#open = undefined;
    const [first, second] = exchanges;
    if (!first || !second) return [];
    const texts = exchanges.map(({ lease, body }) => `{"lease":${stringify(lease, "")},${body.slice(1)}`);
    const { signal, silenceMs } = first;
    const call = { body: `{"exchanges":[${texts}]}`, options: { signal }, silenceMs };
    return this.transport.call("POST /api/workflows/exchanges", call).catch(() => []);
  }
}
