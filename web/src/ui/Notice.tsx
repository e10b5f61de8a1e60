// Notices, error messages and loading placeholders.

import { CircleAlert, Info, LoaderCircle, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { forPeople } from "./refusals";

export function Notice(props: { status?: string; icon?: LucideIcon; role?: "alert"; children: ReactNode }) {
  const { status = "running", icon: Icon = status === "failed" ? CircleAlert : Info } = props;
  return (
    <div className="notice" data-status={status} role={props.role}>
      <Icon />
      <div className="grow">{props.children}</div>
    </div>
  );
}

/** Shows a message with a capital first letter, unless it opens with a quotation of the user's text. */
export function Message({ text }: { text: string }) {
  return <p className={/^\w/.test(text) ? "verbatim grow sentence" : "verbatim grow"}>{text}</p>;
}

export function Fault({ error }: { error: Error | null | undefined }) {
  if (!error) return null;
  return (
    <Notice status="failed" role="alert">
      <Message text={forPeople(error.message)} />
    </Notice>
  );
}

/** Shows a run's or a step's error verbatim. */
export function Failure({ text }: { text: string }) {
  return (
    <Notice status="failed">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a long error scrolls */}
      <p className="verbatim" tabIndex={0}>
        {text}
      </p>
    </Notice>
  );
}

/** The placeholder for data that is loading or failed to load. */
export function Pending({ error }: { error?: Error | null }) {
  if (error) return <Fault error={error} />;
  return (
    <p className="loading" role="status">
      <LoaderCircle className="spin" /> Loading…
    </p>
  );
}

export function Empty({
  icon: Icon,
  title,
  children,
}: {
  icon: LucideIcon;
  title: string;
  children?: ReactNode;
}) {
  return (
    <div className="empty">
      <Icon />
      <h2>{title}</h2>
      {children && <p>{children}</p>}
    </div>
  );
}
