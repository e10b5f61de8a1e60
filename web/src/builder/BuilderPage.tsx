// Reads what the builder needs, before it opens.

import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useLocation, useNavigate, useSearchParams } from "react-router";
import { useApi } from "../api/queries";
import { linkTo, pipelineLink, useSegments } from "../app/links";
import { get } from "../json/value";
import { Pending } from "../ui/Notice";
import { Page } from "../ui/Page";
import { Builder } from "./Builder";
import { EXAMPLES, STARTER } from "./examples";
import { readStored } from "./saving";

export function BuilderPage() {
  const [name] = useSegments();
  const [query] = useSearchParams();
  const navigate = useNavigate();
  const { pathname } = useLocation();
  // A first save changes the address, but it is the same draft, with its history and its dialogs.
  const [created, setCreated] = useState<{ name: string; from: string }>();
  const isCreated = name !== undefined && name === created?.name;
  const catalog = useApi("GET /api/catalog");
  const stored = useQuery({
    queryKey: ["stored", name],
    queryFn: () => readStored(name ?? ""),
    enabled: name !== undefined && !isCreated,
    staleTime: (query) => (query.state.data ? "static" : 0),
    gcTime: 0,
  });

  if (!catalog.data || (name !== undefined && !isCreated && !stored.data)) {
    return (
      <Page title={name ?? "New pipeline"} parent={{ label: "Pipelines", to: linkTo(["pipelines"]) }}>
        <Pending error={catalog.error ?? stored.error} />
      </Page>
    );
  }
  const example = EXAMPLES.find((definition) => get(definition, "name") === query.get("example"));
  return (
    <Builder
      key={isCreated ? created.from : pathname}
      catalog={catalog.data}
      stored={stored.data}
      initial={stored.data?.definition ?? example ?? STARTER}
      onCreated={(name) => {
        setCreated({ name, from: pathname });
        navigate(pipelineLink(name), { replace: true });
      }}
    />
  );
}
