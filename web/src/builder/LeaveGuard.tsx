// Asks before unsaved changes are left behind, by a link, the Back button or a reload.

import { useEffect } from "react";
import { useBlocker } from "react-router";
import { Button } from "../ui/Button";
import { Close, Dialog } from "../ui/Dialog";

export function LeaveGuard({ isChanged }: { isChanged: boolean }) {
  // A first save replaces the address, and keeps the draft.
  const blocker = useBlocker(
    ({ currentLocation: from, nextLocation: to, historyAction }) =>
      isChanged && historyAction !== "REPLACE" && from.pathname + from.search !== to.pathname + to.search,
  );
  useEffect(() => {
    if (!isChanged) return;
    const ask = (event: BeforeUnloadEvent) => event.preventDefault();
    addEventListener("beforeunload", ask);
    return () => removeEventListener("beforeunload", ask);
  }, [isChanged]);

  if (blocker.state !== "blocked") return null;
  return (
    <Close value={blocker.reset}>
      <Dialog title="Leave without saving?">
        <div className="stack">
          <p>Your changes to this pipeline will be lost.</p>
          <footer>
            <Button onClick={blocker.reset}>Keep editing</Button>
            <Button tone="danger" onClick={blocker.proceed}>
              Leave
            </Button>
          </footer>
        </div>
      </Dialog>
    </Close>
  );
}
