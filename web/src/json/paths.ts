// Reads and writes paths in the server's notation, such as `steps[2].headers["X Y"]`.

import type { Path } from "./value";

export function readPath(spelt: string): Path {
  return Array.from(spelt.matchAll(/\[(\d+)\]|\[("(?:\\.|[^"\\])*")\]|[^.[]+/g), ([plain, index, quoted]) =>
    index ? Number(index) : quoted ? (JSON.parse(quoted) as string) : plain,
  );
}

export function spellPath(path: Path): string {
  const spell = (key: string | number) =>
    typeof key === "string" && /^[\w-]+$/.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`;
  return path.map(spell).join("").replace(/^\./, "");
}
