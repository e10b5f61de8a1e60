// What the timeline and the graph are both given.

import type { Value } from "../json/value";
import type { RunLog } from "./log";

export interface ViewProps {
  log: RunLog;
  seq: number;
  /** A JSON pipeline's steps. */
  definition: Value | undefined;
  /** A step's key. */
  selected: string | undefined;
  onSelect: (key: string | undefined) => void;
}
