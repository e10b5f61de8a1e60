// Warnings that depend on what is stored, and so cannot come from validating the definition alone.

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { call } from "../api/calls";
import { useMe } from "../api/queries";
import type { Finding } from "../form/context";
import { oneLine } from "../json/text";
import type { Value } from "../json/value";
import { cannotRename, nameTaken, type Saving } from "./saving";
import { useSettled } from "./settled";
import { nameOf } from "./stored";
import { secretsIn } from "./templates";

export function useAdvice(definition: Value, { stored, isNameTaken }: Saving): Finding[] {
  const secrets = useMemo(() => secretsIn(definition), [definition]);
  const body = useSettled(oneLine({ names: [...new Set(secrets.map(({ name }) => name))] }));
  const missing = useQuery({
    queryKey: ["missing secrets", body],
    queryFn: () => call("POST /api/pipelines/missing-secrets", { body }),
    enabled: useMe().canWrite && secrets.length > 0,
    placeholderData: keepPreviousData,
    gcTime: 0,
  }).data;
  const name = nameOf(definition);
  const ofName = isNameTaken ? nameTaken(name) : stored && stored.name !== name && cannotRename(stored.name);

  return useMemo(() => {
    const unset = secrets.filter((secret) => missing?.includes(secret.name));
    return [
      ...(ofName ? [{ path: ["name"], message: ofName, isWarning: false }] : []),
      ...unset.map(({ name, path }) => ({
        path,
        message: `the secret ${name} is not set; an admin can set it on the Secrets page`,
        isWarning: true,
      })),
    ];
  }, [secrets, missing, ofName]);
}
