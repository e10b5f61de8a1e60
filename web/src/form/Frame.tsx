// The frame around an input: its label, its help text and its validation findings.

import "./form.css";
import { type ReactNode, useId } from "react";
import { spellPath } from "../json/paths";
import { startsWith } from "../json/value";
import { type FieldProps, type Finding, useForm } from "./context";

/** What an input needs so that screen readers announce it with its frame. */
export interface Wiring {
  label: string;
  describedBy: string;
  isInvalid: boolean;
}

export const aria = ({ label, describedBy, isInvalid }: Wiring) => ({
  "aria-label": label,
  "aria-describedby": describedBy,
  "aria-invalid": isInvalid,
});

interface FrameProps extends FieldProps {
  /** Whether the frame holds other fields, which show their own findings. */
  isGroup?: boolean;
  actions?: ReactNode;
  children: (wiring: Wiring) => ReactNode;
}

export function Frame({ label, path, schema, isRequired, isGroup, actions, children }: FrameProps) {
  const describedBy = useId();
  const findings = useForm().findings.filter(
    (finding) => startsWith(finding.path, path) && (!isGroup || finding.path.length === path.length),
  );
  return (
    <div className="field">
      <div className="field-label">
        <span>{label}</span>
        {isRequired && <span className="muted">required</span>}
        {actions}
      </div>
      {children({ label, describedBy, isInvalid: findings.some(({ isWarning }) => !isWarning) })}
      <div id={describedBy}>
        <Findings findings={findings} depth={path.length} />
        {!findings.length && schema.description && <p className="hint">{schema.description}</p>}
      </div>
    </div>
  );
}

/** Lists findings, each labelled with the part of its path below `depth`. */
export function Findings({ findings, depth }: { findings: Finding[]; depth: number }) {
  return findings.map(({ path, message, isWarning }) => (
    <p key={`${path}${message}`} className="finding" data-status={isWarning ? "waiting" : "failed"}>
      {path.length > depth && <code>{spellPath(path.slice(depth))}: </code>}
      {message}
    </p>
  ));
}
