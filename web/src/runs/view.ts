// The props that the timeline and the graph share.

import type { Value } from "../json/value";
import type { RunLog } from "./log";

export interface ViewProps {
  log: RunLog;
  seq: number;
  /** The definition, if the run is of a JSON pipeline. */
  definition: Value | undefined;
  /** The key of the selected step. */
  selected: string | undefined;
  onSelect: (key: string | undefined) => void;
}
