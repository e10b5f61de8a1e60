// Follows a run's event stream, and resumes it after an outage or a change of token.

import { UnauthorizedError } from "@sdk/errors";
import { isTransient, sleep, transientIfUnexplained } from "@sdk/retryWindow";
import { Runs } from "@sdk/runs";
import { useEffect, useState, useSyncExternalStore } from "react";
import { withTransport } from "../api/calls";
import { token } from "../api/session";
import { useStore } from "../api/store";
import { RunLog } from "./log";

const PAINT_MS = 100;
const RETRY_MS = 1000;

function onVisibilityChange(listener: () => void) {
  document.addEventListener("visibilitychange", listener);
  return () => document.removeEventListener("visibilitychange", listener);
}

/** Streams a run's log. The log is mutated in place, so hooks must depend on `seq`, its latest event's number. */
export function useRunLog(runId: string): { log: RunLog; seq: number; error?: Error } {
  const [log] = useState(() => new RunLog());
  const [{ seq, error }, setState] = useState<{ seq: number; error?: Error }>({ seq: 0 });
  const used = useStore(token);
  // A browser opens six connections to a server, which the streams of hidden tabs would use up.
  const isHidden = useSyncExternalStore(onVisibilityChange, () => document.hidden);

  useEffect(() => {
    if (!used || isHidden) return;
    const stop = new AbortController();
    const reached = () => log.events.at(-1)?.seq ?? 0;
    let painting: number | undefined;
    const paint = () => {
      painting = undefined;
      setState({ seq: reached() });
    };
    async function follow(runs: Runs) {
      for await (const event of runs.watch(runId, { after: reached(), signal: stop.signal })) {
        if (stop.signal.aborted) return;
        log.add(event);
        // Rendering costs more as the log grows, so a long log is rendered less often.
        painting ??= window.setTimeout(
          paint,
          event.seq === 1 ? 0 : PAINT_MS + Math.min(event.seq / 100, 900),
        );
      }
      clearTimeout(painting);
      paint();
    }
    (async () => {
      while (!log.end && !stop.signal.aborted) {
        try {
          return await withTransport((transport) => follow(new Runs(transport)));
        } catch (error) {
          if (stop.signal.aborted || error instanceof UnauthorizedError) return;
          if (!isTransient(transientIfUnexplained(error)))
            return setState({ seq: reached(), error: error as Error });
          await sleep(RETRY_MS, stop.signal);
        }
      }
    })();
    return () => stop.abort();
  }, [runId, log, used, isHidden]);

  return { log, seq, error };
}
