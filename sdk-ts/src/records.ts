// `client.records`. A write starts the pipelines that watch its collection.

import { stringify } from "./json.js";
import type { Options, Reply, Transport } from "./transport.js";
import type { CallOptions, KeyedOptions } from "./types.js";

export type CollectionRecord = { id: string; [field: string]: unknown };

const ALL = "/api/collections/{collection}/records";
const ONE = "/api/collections/{collection}/records/{id}";

export class Records {
  readonly #transport: Transport;

  constructor(transport: Transport) {
    this.#transport = transport;
  }

  async collections(options?: Options<"GET /api/collections">): Promise<Reply<"GET /api/collections">> {
    return this.#transport.call("GET /api/collections", { options });
  }

  async list(collection: string, options?: Options<`GET ${typeof ALL}`>) {
    const page = await this.#transport.call(`GET ${ALL}`, { path: { collection }, options });
    return { ...page, data: page.data as CollectionRecord[] };
  }

  async get(collection: string, id: string, options?: CallOptions): Promise<CollectionRecord> {
    return (await this.#transport.call(`GET ${ONE}`, {
      path: { collection, id },
      options,
    })) as CollectionRecord;
  }

  async create(collection: string, record: object, options?: KeyedOptions): Promise<CollectionRecord> {
    const call = { path: { collection }, body: stringify(record, "record"), options };
    return (await this.#transport.call(`POST ${ALL}`, call)) as CollectionRecord;
  }

  /** Fields that are not given stay as they are. `upsert` creates a record that is missing. */
  async update(
    collection: string,
    id: string,
    fields: object,
    options?: CallOptions & { upsert?: boolean },
  ): Promise<CollectionRecord> {
    const call = { path: { collection, id }, body: stringify(fields, "fields"), options };
    return (await this.#transport.call(`PATCH ${ONE}`, call)) as CollectionRecord;
  }

  /** An update that can also remove fields. It throws a ConflictError if a field is no longer as `expected`. */
  async edit(
    collection: string,
    id: string,
    change: { fields?: object; remove?: string[]; expected?: object; upsert?: boolean },
    options?: CallOptions,
  ): Promise<CollectionRecord> {
    const call = { path: { collection, id }, body: stringify(change, ""), options };
    return (await this.#transport.call(`POST ${ONE}/edit`, call)) as CollectionRecord;
  }

  async remove(collection: string, id: string, options?: CallOptions): Promise<void> {
    await this.#transport.call(`DELETE ${ONE}`, { path: { collection, id }, options });
  }
}
