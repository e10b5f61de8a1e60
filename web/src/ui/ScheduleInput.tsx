// Inputs for a cron expression and its time zone, with a preview of the next times it would fire.

import "./schedule.css";
import { InvalidError } from "@sdk/errors";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useId, useState } from "react";
import { call } from "../api/calls";

const BROWSER_ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;
const ZONES = Intl.supportedValuesOf("timeZone");
const PREVIEW_MS = 30_000;

interface ScheduleInputProps {
  schedule: string;
  /** If the time zone is absent, an existing schedule uses UTC and a new one uses the browser's zone. */
  timezone?: string;
  /** Receives both values on every change, so that the zone on screen is the one that is stored. */
  onChange: (changed: { schedule: string; timezone: string }) => void;
  /** The work whose schedule this is. A work also takes a cadence, such as daily. */
  work?: string;
}

export function ScheduleInput({ schedule, onChange, work, ...given }: ScheduleInputProps) {
  const id = useId();
  const [defaultZone] = useState(schedule ? "UTC" : BROWSER_ZONE);
  const timezone = given.timezone ?? defaultZone;
  const options = { schedule, timezone, work };
  const isWritten = !!schedule.trim();
  const preview = useQuery({
    queryKey: ["schedule preview", options],
    queryFn: async ({ signal }) => {
      const { instants } = await call("GET /api/schedules/preview", { options: { ...options, signal } });
      return { instants, timezone };
    },
    enabled: isWritten,
    placeholderData: keepPreviousData,
    refetchInterval: PREVIEW_MS,
    gcTime: 0,
  });
  return (
    <>
      <div className="field">
        <label htmlFor={`${id}line`}>Schedule</label>
        <input
          id={`${id}line`}
          className="mono"
          autoComplete="off"
          spellCheck={false}
          placeholder={work ? "e.g. daily" : "e.g. 0 9 * * 1-5"}
          aria-describedby={`${id}hint ${id}preview`}
          aria-invalid={preview.error instanceof InvalidError}
          value={schedule}
          onChange={(event) => onChange({ schedule: event.target.value, timezone })}
        />
        <p className="hint" id={`${id}hint`}>
          Minute, hour, day of month, month and weekday. Or{" "}
          {work
            ? "hourly, daily, weekly or monthly, counted from now."
            : "@hourly, @daily, @weekly or @monthly."}
        </p>
      </div>
      <div className="field">
        <label htmlFor={`${id}zone`}>Time zone</label>
        <select
          id={`${id}zone`}
          value={timezone}
          onChange={(event) => onChange({ schedule, timezone: event.target.value })}
        >
          {[...new Set([BROWSER_ZONE, "UTC", ...ZONES, timezone])].map((zone) => (
            <option key={zone}>{zone}</option>
          ))}
        </select>
      </div>
      <div className="next-fires" id={`${id}preview`} aria-busy={preview.isPlaceholderData}>
        {!isWritten ? (
          <p className="hint">The next times that it fires will be shown here.</p>
        ) : preview.error ? (
          <p data-status="failed">{explain(preview.error)}</p>
        ) : (
          preview.data && <NextFires {...preview.data} />
        )}
      </div>
    </>
  );
}

function explain(error: Error): string {
  const [issue] = error instanceof InvalidError ? error.issues : [];
  if (!issue) return error.message;
  return issue.path === "schedule" ? `The schedule ${issue.message}` : issue.message;
}

function NextFires({ instants, timezone }: { instants: string[]; timezone: string }) {
  if (!instants.length)
    return <p data-status="failed">It never fires: that zone's clocks skip those times.</p>;
  // The server knows a few old names of zones that a browser may not.
  const zone = canFormat(timezone) ? timezone : "UTC";
  const clock = new Intl.DateTimeFormat(undefined, {
    timeZone: zone,
    weekday: "short",
    day: "numeric",
    month: "short",
    year: "numeric",
    hour: "2-digit",
    minute: "2-digit",
  });
  return (
    <>
      <p className="hint">Next, by the clocks of {zone}</p>
      <ol aria-label="Next fires">
        {instants.map((at) => (
          <li key={at}>
            <time dateTime={at}>{clock.format(new Date(at))}</time>
          </li>
        ))}
      </ol>
    </>
  );
}

function canFormat(timeZone: string): boolean {
  try {
    return !!new Intl.DateTimeFormat(undefined, { timeZone });
  } catch {
    return false;
  }
}
