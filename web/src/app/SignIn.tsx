// Asks for a token, and keeps it once the server has accepted it.

import { useMutation } from "@tanstack/react-query";
import { useId, useState } from "react";
import { transportFor } from "../api/calls";
import { keepToken } from "../api/session";
import { Button } from "../ui/Button";
import { Fault } from "../ui/Notice";
import logo from "./logo.svg";

export function Brand() {
  return (
    <span className="brand">
      <img src={logo} alt="" /> <span className="wording">Stepwell</span>
    </span>
  );
}

export function SignIn({ wasRefused }: { wasRefused: boolean }) {
  const id = useId();
  const [typed, setTyped] = useState("");
  const signIn = useMutation({
    async mutationFn() {
      const given = typed.replace(/.*#token=/, "").trim(); // The whole link may have been pasted.
      await transportFor(given).call("GET /api/me", {});
      keepToken(given);
    },
  });
  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        signIn.mutate();
      }}
    >
      {wasRefused && <p>Your token is no longer accepted. It may have been revoked.</p>}
      <div className="field">
        <label htmlFor={id}>Token</label>
        <input
          id={id}
          type="password"
          placeholder="sw_…"
          required
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
        <p className="hint">
          The server printed one when it first started. <code>stepwell tokens create</code> makes another.
        </p>
      </div>
      <Fault error={signIn.error} />
      <Button type="submit" tone="primary" isBusy={signIn.isPending}>
        Sign in
      </Button>
    </form>
  );
}
