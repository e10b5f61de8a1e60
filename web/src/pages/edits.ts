// One user's edit of a stored object, merged field by field with other users' concurrent changes.

import { oneLine } from "../json/text";
import type { Fields, Value } from "../json/value";

export interface Changes {
  /** The fields to set. */
  fields: Fields;
  /** The names of the fields to remove. */
  removed: string[];
  /** The stored value of each field to set or remove. The server refuses the change if one differs. */
  expected: Fields;
}

const spell = (value: Value | undefined) => (value === undefined ? "" : oneLine(value));
const mark = (name: string, fields: Fields) => JSON.stringify([name, spell(fields.get(name))]);

export class Edit {
  readonly #initial: Fields;
  readonly #touched = new Set<string>();
  /** The values that this user has seen or sent. A save may have succeeded although its reply was lost. */
  readonly #known = new Set<string>();

  constructor(initial: Fields) {
    this.#initial = initial;
  }

  /** Returns the changes that store `wanted`, and the fields where they overwrite an unseen value. */
  merge(wanted: Fields, stored: Fields): { changes: Changes; clashes: string[] } {
    const differ = (name: string, a: Fields, b: Fields) => spell(a.get(name)) !== spell(b.get(name));
    for (const name of [...wanted.keys(), ...this.#initial.keys()]) {
      if (differ(name, wanted, this.#initial)) this.#touched.add(name);
    }
    const names = [...this.#touched].filter((name) => differ(name, wanted, stored));
    const clashes = names.filter(
      (name) => differ(name, stored, this.#initial) && !this.#known.has(mark(name, stored)),
    );
    for (const name of names) this.#known.add(mark(name, stored)).add(mark(name, wanted));

    const pick = (some: string[], from: Fields) =>
      new Map(some.map((name) => [name, from.get(name) ?? null]));
    const [kept, removed] = [
      names.filter((name) => wanted.has(name)),
      names.filter((name) => !wanted.has(name)),
    ];
    return { changes: { fields: pick(kept, wanted), removed, expected: pick(names, stored) }, clashes };
  }
}
