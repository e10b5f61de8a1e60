// Puts the input for a schedule into a form, in place of its fields `schedule` and `timezone`.

import { type FieldProps, useForm } from "../form/context";
import { asText, get } from "../json/value";
import { ScheduleInput } from "../ui/ScheduleInput";

export const SCHEDULE_FIELDS = { schedule: { type: "string" }, timezone: { type: "string" } };

/** Pass `work` when the schedule belongs to a work. */
export function scheduleFields(work?: string) {
  return ({ path }: FieldProps) => {
    if (path.join() === "schedule") return <ScheduleField work={work} />;
    return path.join() === "timezone" ? null : undefined;
  };
}

function ScheduleField({ work }: { work?: string }) {
  const { value, edit } = useForm();
  return (
    <ScheduleInput
      work={work}
      schedule={asText(get(value, "schedule"))}
      timezone={asText(get(value, "timezone")) || undefined}
      onChange={({ schedule, timezone }) => {
        edit(["schedule"], schedule);
        edit(["timezone"], timezone);
      }}
    />
  );
}
