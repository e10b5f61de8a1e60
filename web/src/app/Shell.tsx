// The frame around every page: signing in, the navigation, and the state of the connection.

import "./app.css";
import { useEffect } from "react";
import { Outlet } from "react-router";
import { useApi } from "../api/queries";
import { dbName, isReachable, openDatabase, token } from "../api/session";
import { useStore } from "../api/store";
import { Dialog } from "../ui/Dialog";
import { Fault } from "../ui/Notice";
import { Toasts } from "../ui/Toasts";
import { Navigation } from "./Navigation";
import { Brand, SignIn } from "./SignIn";
import { isSignedOut } from "./signing";

export function Shell() {
  const hasLeft = useStore(isSignedOut);
  // The pages unmount first, so that none can block the reload by asking about unsaved work.
  useEffect(() => {
    if (hasLeft) location.reload();
  }, [hasLeft]);
  return hasLeft ? null : <Session />;
}

function Session() {
  const hasToken = useStore(token) !== null;
  const isConnected = useStore(isReachable);
  const { data: me, error } = useApi("GET /api/me", {}, { enabled: hasToken, staleTime: Infinity });
  const ownDatabase = dbName ? undefined : me?.database;

  useEffect(() => {
    if (ownDatabase) openDatabase(ownDatabase, location.href);
  }, [ownDatabase]);

  const outage = !isConnected && (
    <p className="outage" role="status">
      The server cannot be reached. Trying again…
    </p>
  );
  if (!me || ownDatabase) {
    return (
      <main className="entrance">
        <title>Stepwell</title>
        {(!hasToken || error) && (
          <div className="card">
            <h1>
              <Brand />
            </h1>
            {hasToken ? <Fault error={error} /> : <SignIn wasRefused={!!error} />}
          </div>
        )}
        {outage}
      </main>
    );
  }
  return (
    <div className="shell">
      <Navigation me={me} />
      <main id="page" tabIndex={-1}>
        <Outlet />
      </main>
      {outage}
      <Toasts />
      {/* The page stays underneath, so that nothing unsaved is lost. */}
      {!hasToken && (
        <Dialog title="Sign in again">
          <SignIn wasRefused />
        </Dialog>
      )}
    </div>
  );
}
