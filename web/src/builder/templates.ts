// Finds the steps and secrets that templates refer to, in any syntax that the server accepts.

import { tryParse } from "../json/text";
import { asFields, asList, type Path, type Value } from "../json/value";

const QUOTED = String.raw`"(?:[^"\\]|\\.)*"|'[^']*'`;
const TEMPLATE = new RegExp(String.raw`\{\{(?:${QUOTED}|\{\}|[^}'"])*\}\}`, "gs");
// Quoted text is matched too, so that nothing inside it is taken for a path.
const REFERENCE = new RegExp(
  String.raw`${QUOTED}|\.\s*[\w-]+|([\w-]+)(?:\s*\.\s*([\w-]+)|\s*\[\s*(${QUOTED})\s*\])?`,
  "gs",
);

/** `rename` gets the first two parts of each path, such as `steps` and an id, and may replace the second. */
export function renameInTemplates(text: string, rename: (root: string, name: string) => string | undefined) {
  function inPath(whole: string, root?: string, plain?: string, quoted?: string): string {
    const name = quoted?.startsWith('"') ? tryParse(quoted) : (quoted?.slice(1, -1) ?? plain);
    const renamed = root && typeof name === "string" ? rename(root, name) : undefined;
    if (renamed === undefined) return whole;
    return quoted ? `${root}[${quoted[0]}${renamed}${quoted[0]}]` : `${root}.${renamed}`;
  }
  return text.replace(TEMPLATE, (template) => template.replace(REFERENCE, inPath));
}

/** Each secret that a template reads, with the field that the template is in. */
export function secretsIn(value: Value, path: Path = []): { name: string; path: Path }[] {
  if (typeof value !== "string") {
    const parts = [...asFields(value), ...asList(value).entries()];
    return parts.flatMap(([key, part]) => secretsIn(part, [...path, key]));
  }
  const names = new Set<string>();
  renameInTemplates(value, (root, name) => void (root === "secrets" && names.add(name)));
  return Array.from(names, (name) => ({ name, path }));
}
