// The Validate button with its badge, and the list that it opens.

import { CircleAlert, CircleCheck, CircleDashed, TriangleAlert, X } from "lucide-react";
import { spellPath } from "../json/paths";
import { get, type Path, type Value } from "../json/value";
import { Button } from "../ui/Button";
import { plural } from "../ui/format";
import type { Format } from "./draft";
import { idOf } from "./edits";
import { focusOn, pathOf } from "./focus";
import type { Validation } from "./validation";

const MAX_SHOWN = 200;

function verdict({ findings, issues, isCurrent }: Validation): string {
  if (!findings.length) return isCurrent ? "No issues" : "Checking…";
  const warnings = findings.length - issues;
  return [issues && plural(issues, "issue"), warnings && plural(warnings, "warning")]
    .filter(Boolean)
    .join(", ");
}

export function ValidateButton(props: {
  validation: Validation;
  /** Set while the screen holds text in this format that cannot be read. */
  unreadable?: Format;
  onClick: () => void;
}) {
  const { findings, issues, isCurrent, again } = props.validation;
  const Icon = isCurrent && !props.unreadable ? CircleCheck : CircleDashed;
  return (
    <Button
      onClick={() => {
        again();
        props.onClick();
      }}
    >
      {findings.length ? (
        <span className="count" aria-hidden data-status={issues ? "failed" : "waiting"}>
          {issues || findings.length}
        </span>
      ) : (
        <Icon className="status-icon" data-status={Icon === CircleCheck ? "completed" : "pending"} />
      )}
      Validate{" "}
      <span className="unseen">
        ({props.unreadable ? `Not ${props.unreadable}` : verdict(props.validation)})
      </span>
    </Button>
  );
}

interface ListProps {
  definition: Value;
  validation: Validation;
  onChoose: (path: Path) => void;
  onClose: () => void;
}

export function FindingList({ definition, validation, onChoose, onClose }: ListProps) {
  function place(path: Path): string {
    const step = pathOf(focusOn(path));
    return [step.length && idOf(get(definition, ...step)), spellPath(path.slice(step.length))]
      .filter(Boolean)
      .join(" › ");
  }
  return (
    <section className="finding-list" aria-label="Validation">
      <header className="row">
        <h2 className="grow" aria-live="polite">
          {verdict(validation)}
        </h2>
        <Button icon={X} tone="quiet" label="Close the validation" onClick={onClose} />
      </header>
      <ul>
        {validation.findings.slice(0, MAX_SHOWN).map(({ path, message, isWarning }) => {
          const Icon = isWarning ? TriangleAlert : CircleAlert;
          return (
            <li key={`${path}${message}`}>
              <button type="button" onClick={() => onChoose(path)}>
                <Icon className="status-icon" data-status={isWarning ? "waiting" : "failed"} />
                <span>
                  <strong>{place(path)}</strong> {message}
                </span>
              </button>
            </li>
          );
        })}
      </ul>
    </section>
  );
}
