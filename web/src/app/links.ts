// The address of each page.

import { readSegment, spellSegment } from "@sdk/segments";
import { useLocation } from "react-router";
import { dbName } from "../api/session";

export function linkTo(segments: string[], query: Record<string, string | undefined> = {}): string {
  const given = Object.entries({ ...query, dbName }).filter((entry): entry is [string, string] => !!entry[1]);
  const path = `/${segments.map(spellSegment).join("/")}`;
  return given.length ? `${path}?${new URLSearchParams(given)}` : path;
}

export const runLink = (runId: string) => linkTo(["workflows", runId]);
export const pipelineLink = (name: string) => linkTo(["pipelines", name]);

/** Returns the pipeline's name in a run's workflow name, or undefined if the run is not a pipeline's. */
export function pipelineOf(workflowName: string): string | undefined {
  return /^pipeline\.(.+)/.exec(workflowName)?.[1];
}

/** Returns the path's segments after the first. The router's parameters misread an id that holds "%2F". */
export function useSegments(): string[] {
  return useLocation().pathname.split("/").slice(2).map(readSegment);
}
