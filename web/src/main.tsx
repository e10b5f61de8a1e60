import "./ui/theme.css";
import "./ui/controls.css";
import "./ui/layout.css";
import { QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { createBrowserRouter } from "react-router";
import { RouterProvider } from "react-router/dom";
import { queries } from "./api/queries";
import { prefix, token } from "./api/session";
import { ROUTES } from "./app/routes";
import { followTokens } from "./app/signing";
import { followTheme } from "./app/theme";

// A server whose public URL has a path can also be visited directly, without that path.
if (!`${location.pathname}/`.startsWith(`${prefix}/`)) {
  history.replaceState(null, "", prefix + location.pathname + location.search + location.hash);
}
followTheme();
token.subscribe(() => token.get() && queries.invalidateQueries());

await followTokens();
createRoot(document.getElementById("app") as HTMLElement).render(
  <QueryClientProvider client={queries}>
    <RouterProvider router={createBrowserRouter(ROUTES, { basename: prefix || "/" })} />
  </QueryClientProvider>,
);
