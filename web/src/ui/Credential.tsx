// Shows a credential that the server gives only once.

import type { ReactNode } from "react";
import { Dialog } from "./Dialog";
import { CopyButton } from "./Editor";

interface CredentialProps {
  label: string;
  text: string;
  /** An explanation of what the credential allows. */
  children?: ReactNode;
}

export function CredentialDialog({ label, text, children }: CredentialProps) {
  const noun = label.toLowerCase();
  return (
    <Dialog title={`The new ${noun}`}>
      <div className="stack">
        <p>{children} Copy it now. It is not shown again.</p>
        <div className="row">
          <input
            readOnly
            className="mono grow"
            aria-label={label}
            value={text}
            onFocus={(event) => event.target.select()}
          />
          <CopyButton label={`Copy the ${noun}`} text={text} />
        </div>
      </div>
    </Dialog>
  );
}
