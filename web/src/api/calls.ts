// Calls the API through the SDK, and updates the session when a token is refused or the server is unreachable.

import { UnauthorizedError, UnreachableError } from "@sdk/errors";
import { type Call, type Reply, type Route, Transport } from "@sdk/transport";
import { parse } from "../json/text";
import type { Value } from "../json/value";
import { dbName, isReachable, keepToken, prefix, token } from "./session";

/** Makes an idempotency key. It avoids `randomUUID`, which does not exist over plain HTTP. */
export const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

export function transportFor(given: string): Transport {
  return new Transport(location.origin + prefix, { token: given, dbName });
}

export async function withTransport<T>(work: (transport: Transport) => Promise<T>): Promise<T> {
  const used = token.get();
  try {
    const result = await work(transportFor(used ?? ""));
    isReachable.set(true);
    return result;
  } catch (error) {
    if (error instanceof UnauthorizedError && token.get() === used) keepToken(null);
    if (error instanceof UnreachableError) isReachable.set(false);
    throw error;
  }
}

export function call<R extends Route>(route: R, request: Call<R> = {}): Promise<Reply<R>> {
  return withTransport((transport) => transport.call(route, request));
}

/** Calls a route and keeps the reply's JSON exact, for data that will be edited and sent back. */
export function callExactly<R extends Route>(route: R, request: Call<R>): Promise<Value> {
  return withTransport(async (transport) => {
    let text = "";
    for await (const piece of transport.read(route, request, "application/json")) text += piece;
    return parse(text);
  });
}
