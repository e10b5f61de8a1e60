// Works out which draft the URL refers to, and loads what the builder needs before it opens.

import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useLocation, useNavigate, useNavigationType, useSearchParams } from "react-router";
import { useApi } from "../api/queries";
import { linkTo, pipelineLink, useSegments } from "../app/links";
import { get } from "../json/value";
import { Pending } from "../ui/Notice";
import { Page } from "../ui/Page";
import { Builder } from "./Builder";
import { EXAMPLES, STARTER } from "./examples";
import { readStored } from "./stored";

/** Opens a new draft for each new URL, unless the draft's first save replaced the URL. */
export function BuilderPage() {
  const { pathname, search } = useLocation();
  const isReplaced = useNavigationType() === "REPLACE";
  const address = pathname + search;
  const [draft, setDraft] = useState({ address, number: 0 });
  if (draft.address !== address) setDraft({ address, number: draft.number + (isReplaced ? 0 : 1) });
  return <Opening key={draft.number} />;
}

function Opening() {
  const [name] = useState(useSegments()[0]);
  const [query] = useSearchParams();
  const navigate = useNavigate();
  const catalog = useApi("GET /api/catalog");
  const stored = useQuery({
    queryKey: ["stored", name],
    queryFn: () => readStored(name ?? ""),
    enabled: name !== undefined,
    staleTime: (query) => (query.state.data ? "static" : 0),
    gcTime: 0,
  });
  const [example] = useState(EXAMPLES.find((definition) => get(definition, "name") === query.get("example")));

  if (!catalog.data || (name !== undefined && !stored.data)) {
    return (
      <Page title={name ?? "New pipeline"} parent={{ label: "Pipelines", to: linkTo(["pipelines"]) }}>
        <Pending error={catalog.error ?? stored.error} />
      </Page>
    );
  }
  return (
    <Builder
      catalog={catalog.data}
      stored={stored.data}
      initial={stored.data?.definition ?? example ?? STARTER}
      onCreated={(name) => navigate(pipelineLink(name), { replace: true })}
    />
  );
}
