// Calls to the API, through the SDK. Each one tells the session what it learnt of the token and the server.

import { UnauthorizedError, UnreachableError } from "@sdk/errors";
import { type Call, type Reply, type Route, Transport } from "@sdk/transport";
import { parse } from "../json/text";
import type { Value } from "../json/value";
import { dbName, isReachable, keepToken, prefix, token } from "./session";

/** For a change that may be repeated after a lost answer. `randomUUID` does not exist over plain HTTP. */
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

/** For what will be edited and sent back. */
export function callExactly<R extends Route>(route: R, request: Call<R>): Promise<Value> {
  return withTransport(async (transport) => {
    let text = "";
    for await (const piece of transport.read(route, request, "application/json")) text += piece;
    return parse(text);
  });
}
