// Signing in by a link, and signing out, in every tab of this browser.

import { InvalidError, UnauthorizedError } from "@sdk/errors";
import { transportFor } from "../api/calls";
import { followStoredToken, keepToken, prefix, token } from "../api/session";
import { Store } from "../api/store";
import { toast } from "../ui/Toasts";

/** Announces sign-outs to other tabs. A refused token is not announced, so pages keep unsaved work. */
const signOuts = new BroadcastChannel(`stepwell:sign-out:${prefix}`);

/** Whether another tab has signed out. */
export const isSignedOut = new Store(false);

/** Resolves once the token in this page's address, if any, has been dealt with. */
export function followTokens(): Promise<void> {
  followStoredToken();
  signOuts.addEventListener("message", () => isSignedOut.set(true));
  addEventListener("hashchange", takeFromLink);
  return takeFromLink();
}

export function signOut(): void {
  keepToken(null);
  signOuts.postMessage(null);
  location.reload(); // Reloading clears everything that was read with the token.
}

/**
 * Signs in with the URL's token, and removes it so that the URL can be shared. A current token is replaced
 * only if the server accepts the new one.
 */
async function takeFromLink(): Promise<void> {
  const given = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!given) return;
  history.replaceState(history.state, "", location.pathname + location.search);
  try {
    if (token.get() && token.get() !== given) await transportFor(given).call("GET /api/me", {});
    keepToken(given);
  } catch (error) {
    const isRefused = error instanceof UnauthorizedError || error instanceof InvalidError;
    const fault = isRefused ? "is unknown, or has been revoked" : "could not be checked";
    toast(`The token in that link ${fault}. You are still signed in as before.`, "failed");
  }
}
