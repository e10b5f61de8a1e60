// The notice on a page that cannot refresh.

import { CloudOff } from "lucide-react";
import { staleness } from "../api/staleness";
import { useStore } from "../api/store";
import { formatInstant } from "./format";
import { Message, Notice } from "./Notice";

export function Stale() {
  const stale = useStore(staleness);
  if (!stale) return null;
  return (
    <div className="stale" role="status">
      <Notice status="waiting" icon={CloudOff}>
        <strong>This page is out of date.</strong> It shows how things stood on{" "}
        {formatInstant(new Date(stale.asOfMs).toISOString())}, and keeps trying to refresh.
        <Message text={stale.reason} />
      </Notice>
    </div>
  );
}
