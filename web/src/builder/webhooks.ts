// A webhook's address, and a shell command that sends it a sample, signed as its sender would sign it.

import { dbName, prefix } from "../api/session";

const HMAC = "openssl dgst -sha256";
const IN_HEX = `${HMAC} -hmac "$SECRET" | sed 's/.* //'`;

const SCHEMES = new Map<string, { lines: string[]; headers: string[] }>(
  Object.entries({
    none: { lines: [], headers: [] },
    github: {
      lines: [`sig=$(printf %s "$body" | ${IN_HEX})`],
      headers: ["X-Hub-Signature-256: sha256=$sig"],
    },
    stripe: {
      lines: [`sig=$(printf %s "$now.$body" | ${IN_HEX})`],
      headers: ["Stripe-Signature: t=$now,v1=$sig"],
    },
    standard: {
      lines: [
        `key=$(printf %s "\${SECRET#whsec_}" | openssl base64 -d -A | od -An -v -tx1 | tr -d ' \\n')`,
        `sig=$(printf %s "$id.$now.$body" | ${HMAC} -mac HMAC -macopt "hexkey:$key" -binary | openssl base64)`,
      ],
      headers: ["webhook-id: $id", "webhook-timestamp: $now", "webhook-signature: v1,$sig"],
    },
  }),
);

export function webhookAddress(pipeline: string): string {
  const query = dbName ? `?${new URLSearchParams({ dbName })}` : "";
  return `${location.origin}${prefix}/api/webhooks/${encodeURIComponent(pipeline)}${query}`;
}

/** A command that sends a sample, signed with the shell's `SECRET`. It is undefined for an unknown scheme. */
export function sampleCommand(address: string, verify: string): string | undefined {
  const scheme = SCHEMES.get(verify);
  if (!scheme) return undefined;
  const headers = ["Content-Type: application/json", ...scheme.headers].map((header) => `-H "${header}"`);
  const curl = [`curl '${address.replaceAll("'", "%27")}'`, ...headers, '-d "$body"'].join(" \\\n  ");
  // Each sample has its own id, or it would be taken for a copy of the last one.
  const sample = ["id=sample-$(openssl rand -hex 8) now=$(date +%s)", `body='{"id": "'$id'"}'`];
  return [...sample, ...scheme.lines, curl].join("\n");
}
