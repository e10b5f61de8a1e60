// Has the server validate the draft, a moment after each change. The web app knows no rules itself.

import { InvalidError } from "@sdk/errors";
import type { Issue } from "@sdk/types";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { call } from "../api/calls";
import type { Finding } from "../form/context";
import { readPath, spellPath } from "../json/paths";
import type { Path } from "../json/value";
import { useSettled } from "./settled";

export type Validation = ReturnType<typeof useValidation>;

/** Validates the text, and lists `advice` together with the server's findings. */
export function useValidation(text: string, advice: Finding[]) {
  const body = useSettled(text);
  const query = useQuery({
    queryKey: ["validation", body],
    queryFn: () => validate(body),
    placeholderData: keepPreviousData,
    refetchOnWindowFocus: false,
    gcTime: 0,
  });
  const findings = useMemo(() => [...advice, ...(query.data ?? [])], [advice, query.data]);
  return {
    findings,
    issues: findings.filter(({ isWarning }) => !isWarning).length,
    isCurrent: body === text && query.isSuccess && !query.isFetching,
    again: () => void (body === text && query.refetch()),
  };
}

async function validate(body: string): Promise<Finding[]> {
  const finding = (isWarning: boolean) => (issue: Issue) => ({
    path: readPath(issue.path),
    message: issue.message,
    isWarning,
  });
  try {
    const { issues, warnings } = await call("POST /api/pipelines/validate", { body });
    return [...issues.map(finding(false)), ...warnings.map(finding(true))];
  } catch (error) {
    if (!(error instanceof InvalidError)) throw error;
    return [{ path: [], message: error.message, isWarning: false }];
  }
}

/** The paths that a template in that field may read. The list is empty if the server does not answer. */
export function pathsAt(body: string, path: Path): Promise<string[]> {
  return call("POST /api/pipelines/paths", { body, options: { at: spellPath(path) } }).catch(() => []);
}
