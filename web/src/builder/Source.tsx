// The draft as JSON. Whatever parses goes into the draft at once.

import type { Diagnostic } from "@codemirror/lint";
import { findNodeAtLocation, getLocation, parseTree } from "jsonc-parser";
import { useEffect, useMemo, useState } from "react";
import type { Finding } from "../form/context";
import { JsonError, print, tryParse, withPlainSpaces } from "../json/text";
import type { Value } from "../json/value";
import { Editor } from "../ui/Editor";
import { completing, DOCUMENT, TEMPLATES, TYPING } from "../ui/editing";
import { Fault } from "../ui/Notice";
import type { Parts } from "./parts";
import { pathsAt } from "./validation";

const EXTENSIONS = [
  DOCUMENT,
  TYPING,
  TEMPLATES,
  completing((offset, text) => pathsAt(text, getLocation(text, offset).path)),
];

interface SourceProps extends Parts {
  error: JsonError | undefined;
  setError: (error: JsonError | undefined) => void;
}

export function Source({ draft, findings, error, setError }: SourceProps) {
  /** What was typed, for as long as the draft is what it stands for. */
  const [typed, setTyped] = useState<{ text: string; value: Value }>();
  const isTyped = typed?.value === draft.value;
  const text = useMemo(
    () => (typed && isTyped ? typed.text : print(draft.value)),
    [typed, isTyped, draft.value],
  );
  useEffect(() => {
    if (!isTyped) setError(undefined);
  }, [isTyped, setError]);

  function type(text: string) {
    const value = tryParse(text);
    const isBroken = value instanceof JsonError;
    setTyped({ text, value: isBroken ? draft.value : value });
    setError(isBroken ? value : undefined);
    if (!isBroken) draft.change(() => value, "source");
  }
  const diagnostics = useMemo(() => {
    const at = Math.min(error?.offset ?? 0, text.length);
    return error
      ? [{ from: at, to: Math.min(at + 1, text.length), severity: "error" as const, message: error.message }]
      : locate(findings, text);
  }, [error, findings, text]);

  return (
    <div className="json-source">
      <Editor
        label="Definition"
        look="document"
        text={text}
        onChange={type}
        extensions={EXTENSIONS}
        diagnostics={diagnostics}
      />
      <Fault error={error} />
    </div>
  );
}

/** A field that is missing is marked at the start of the object that lacks it. */
function locate(findings: Finding[], text: string): Diagnostic[] {
  const tree = findings.length ? parseTree(withPlainSpaces(text)) : undefined;
  if (!tree) return [];
  return findings.map(({ path, message, isWarning }) => {
    const found =
      path.map((_, cut) => findNodeAtLocation(tree, path.slice(0, path.length - cut))).find(Boolean) ?? tree;
    const to = found.offset + (found.children ? 1 : found.length);
    return { from: found.offset, to, severity: isWarning ? "warning" : "error", message };
  });
}
