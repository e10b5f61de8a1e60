// Edits the draft as JSON or YAML. Text that parses goes into the draft as it is typed.

import type { Diagnostic } from "@codemirror/lint";
import { useQuery } from "@tanstack/react-query";
import { findNodeAtLocation, getLocation, parseTree } from "jsonc-parser";
import { useMemo } from "react";
import { call } from "../api/calls";
import type { Finding } from "../form/context";
import { JsonError, oneLine, print, tryParse, withPlainSpaces } from "../json/text";
import { CopyButton, Editor } from "../ui/Editor";
import { completing, JSON_TEXT, NUMBERED, TEMPLATES, TYPING } from "../ui/editing";
import { Fault, Pending } from "../ui/Notice";
import type { Format } from "./draft";
import type { Parts } from "./parts";
import { pathsAt } from "./validation";

const LANGUAGES = {
  JSON: [JSON_TEXT, completing((offset, text) => pathsAt(text, getLocation(text, offset).path))],
  YAML: [],
};
const HINTS = {
  JSON: "You can also paste YAML here.",
  YAML: "The definition is stored as JSON, so comments are not kept.",
};
const BEGINS_AS_YAML = /^\s*(#|---|%YAML|[\w$-]+:\s)/;

interface SourceProps extends Parts {
  format: Format;
  setFormat: (format: Format) => void;
}

export function Source({ draft, findings, format, setFormat }: SourceProps) {
  const { value } = draft;
  const typed = draft.typed?.format === format ? draft.typed : undefined;
  const json = useMemo(
    () => (typed ? "" : (format === "JSON" ? print : oneLine)(value)),
    [typed, format, value],
  );
  const yaml = useQuery({
    queryKey: ["yaml", json],
    queryFn: () => call("POST /api/pipelines/to-yaml", { body: json }),
    enabled: format === "YAML" && !typed,
    staleTime: "static",
    gcTime: 0,
  });
  const text = typed?.text ?? (format === "JSON" ? json : yaml.data);
  const fault = typed?.fault;
  const diagnostics = useMemo(() => {
    if (text === undefined) return [];
    if (fault) return locateFault(fault, text);
    return format === "JSON" ? locateFindings(findings, text) : [];
  }, [fault, findings, text, format]);

  function type(text: string) {
    if (format === "JSON" && !BEGINS_AS_YAML.test(text)) return draft.type("JSON", text, tryParse(text));
    setFormat("YAML");
    draft.type("YAML", text);
  }

  if (text === undefined) {
    return (
      <div className="json-source">
        <Pending error={yaml.error} />
      </div>
    );
  }
  return (
    <div className="json-source">
      <header className="row">
        <p className="hint grow">{HINTS[format]}</p>
        <CopyButton label={`Copy the ${format}`} text={text} />
      </header>
      <Editor
        label="Definition"
        look="document"
        text={text}
        onChange={type}
        extensions={[NUMBERED, TYPING, TEMPLATES]}
        language={LANGUAGES[format]}
        diagnostics={diagnostics}
      />
      <Fault error={fault} />
    </div>
  );
}

/** Locates a syntax error in the text. For YAML, the server's message gives only the line. */
function locateFault(fault: Error, text: string): Diagnostic[] {
  const line = Number(/ at line (\d+)/.exec(fault.message)?.[1] ?? 1);
  const lineStart = text.split("\n", line - 1).reduce((offset, each) => offset + each.length + 1, 0);
  const from = Math.min(fault instanceof JsonError ? fault.offset : lineStart, text.length);
  return [{ from, to: Math.min(from + 1, text.length), severity: "error", message: fault.message }];
}

/** Locates findings in the text. A missing field is marked at the start of the object that lacks it. */
function locateFindings(findings: Finding[], text: string): Diagnostic[] {
  const tree = findings.length ? parseTree(withPlainSpaces(text)) : undefined;
  if (!tree) return [];
  return findings.map(({ path, message, isWarning }) => {
    const found =
      path.map((_, cut) => findNodeAtLocation(tree, path.slice(0, path.length - cut))).find(Boolean) ?? tree;
    const to = found.offset + (found.children ? 1 : found.length);
    return { from: found.offset, to, severity: isWarning ? "warning" : "error", message };
  });
}
