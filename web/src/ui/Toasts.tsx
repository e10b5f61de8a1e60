// Toasts report the outcome of an action. A failure or a warning stays until it is dismissed.

import { X } from "lucide-react";
import { Store, useStore } from "../api/store";
import { Button } from "./Button";
import { Message, Notice } from "./Notice";

const SHOWN_MS = 4000;
const latest = new Store<{ message: string; status: string } | undefined>(undefined);

export function toast(message: string, status: "completed" | "waiting" | "failed" = "completed"): void {
  const shown = { message, status };
  latest.set(shown);
  if (status === "completed") setTimeout(() => latest.get() === shown && latest.set(undefined), SHOWN_MS);
}

export function Toasts() {
  const shown = useStore(latest);
  return (
    <div className="toast" role="status">
      {shown && (
        <Notice status={shown.status}>
          <div className="row">
            <Message text={shown.message} />
            <Button icon={X} tone="quiet" label="Dismiss" onClick={() => latest.set(undefined)} />
          </div>
        </Notice>
      )}
    </div>
  );
}
