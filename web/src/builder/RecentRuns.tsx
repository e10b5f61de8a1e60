// The Runs button, which shows a dot while any run is active and opens a list of the last ten runs.

import { Activity } from "lucide-react";
import { Link } from "react-router";
import { POLL_MS, useApi } from "../api/queries";
import { linkTo } from "../app/links";
import { RunTable } from "../runs/RunTable";
import { Dialog, Opener } from "../ui/Dialog";
import { Empty, Pending } from "../ui/Notice";
import { useUnfinishedRuns } from "./Stopping";

export function RecentRuns({ name }: { name: string }) {
  const workflowName = `pipeline.${name}`;
  const live = { refetchInterval: POLL_MS };
  const { data, error } = useApi("GET /api/workflows/runs", { options: { workflowName, limit: 10 } }, live);
  // An active run may be older than the last ten.
  const { runs } = useUnfinishedRuns(name);
  const isActive = !!(runs?.queued || runs?.underWay);
  return (
    <Opener
      icon={Activity}
      text={<>Runs {isActive && <span className="dot" role="img" aria-label="active" />}</>}
    >
      <Dialog title="Last runs" isWide>
        <div className="stack">
          {!data && <Pending error={error} />}
          {data &&
            (data.data.length ? (
              <RunTable runs={data.data} />
            ) : (
              <Empty icon={Activity} title="It has not run yet" />
            ))}
          <footer>
            <Link to={linkTo(["workflows"], { workflowName })}>All its runs</Link>
          </footer>
        </div>
      </Dialog>
    </Opener>
  );
}
