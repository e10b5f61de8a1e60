import { X } from "lucide-react";
import { type ReactNode, useCallback, useRef } from "react";
import { Link } from "react-router";
import { Button } from "./Button";
import { returnTo, useRememberedQuery, useScrollMemory } from "./place";
import { Stale } from "./Stale";

interface PageProps {
  title: string;
  /** The list page that this page belongs to. */
  parent?: { label: string; to: string };
  badges?: ReactNode;
  actions?: ReactNode;
  /** Whether the page's children share the window's height and scroll separately. */
  fills?: boolean;
  children: ReactNode;
}

export function Page({ title, parent, badges, actions, fills, children }: PageProps) {
  const body = useRef<HTMLDivElement>(null);
  useRememberedQuery();
  useScrollMemory("page", body);
  return (
    <div className="page" data-fills={fills}>
      <title>{`${title} · Stepwell`}</title>
      <header>
        <div className="page-title">
          {parent && <Link {...returnTo(parent.to)}>{parent.label}</Link>}
          <h1 className="clip">{title}</h1>
          {badges}
        </div>
        <div className="row wrap">{actions}</div>
      </header>
      <Stale />
      <div className="page-body" ref={body}>
        {children}
      </div>
    </div>
  );
}

/** Shows labelled values, and leaves out those that are absent. */
export function Facts({ facts }: { facts: Record<string, ReactNode> }) {
  return (
    <dl className="facts">
      {Object.entries(facts)
        .filter(([, value]) => value || value === 0)
        .map(([label, value]) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}

interface PanelProps {
  label: string;
  title: string;
  badge?: ReactNode;
  onClose: () => void;
  children: ReactNode;
}

/** A side panel with the details of the item that is selected in a list or a graph. */
export function Panel({ label, title, badge, onClose, children }: PanelProps) {
  const reveal = useCallback((panel: HTMLElement) => {
    panel.scrollIntoView({ block: "nearest" }); // On a phone the panel is below the list, out of view.
    const opener = document.activeElement as HTMLElement;
    return () => {
      if (panel.contains(document.activeElement)) opener.focus();
    };
  }, []);
  return (
    <aside className="panel" aria-label={label} ref={reveal}>
      <header>
        <h2 className="clip grow" title={title}>
          {title}
        </h2>
        {badge}
        <Button icon={X} tone="quiet" label={`Close the ${label.toLowerCase()}`} onClick={onClose} />
      </header>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and may hold nothing else to focus */}
      <div className="panel-body" tabIndex={0}>
        {children}
      </div>
    </aside>
  );
}
