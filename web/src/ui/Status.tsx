// Shows a status by shape as well as by colour.

import {
  Ban,
  CircleCheck,
  CircleDashed,
  CirclePause,
  CircleSlash,
  CircleX,
  LoaderCircle,
  type LucideIcon,
  Recycle,
  Undo2,
} from "lucide-react";

const ICONS: Record<string, LucideIcon> = {
  running: LoaderCircle,
  waiting: CirclePause,
  completed: CircleCheck,
  reused: Recycle,
  failed: CircleX,
  skipped: CircleSlash,
  cancelled: Ban,
  undone: Undo2,
};

export function StatusIcon({ status }: { status: string }) {
  const Icon = ICONS[status] ?? CircleDashed;
  return <Icon className="status-icon" data-status={status} role="img" aria-label={status} />;
}

export function Status({ status, label = status }: { status: string; label?: string }) {
  const Icon = ICONS[status] ?? CircleDashed;
  return (
    <span className="badge" data-status={status}>
      <Icon className="status-icon" data-status={status} /> <span className="sentence">{label}</span>
    </span>
  );
}
