// Races that cancel their losers. A promise cannot be cancelled, so each branch records its operations.

import { AsyncLocalStorage } from "node:async_hooks";

interface Branch {
  hasLost: boolean;
  withdrawals: (() => void)[];
}

/** The race branches that the running code is inside. */
const branches = new AsyncLocalStorage<Branch[]>();

export function hasLost(): boolean {
  return !!branches.getStore()?.some((branch) => branch.hasLost);
}

export function ifItLoses(withdraw: () => void): void {
  for (const branch of branches.getStore() ?? []) branch.withdrawals.push(withdraw);
}

export async function race(bodies: (() => unknown)[]): Promise<unknown> {
  const outer = branches.getStore() ?? [];
  const entrants = bodies.map((body) => {
    const branch: Branch = { hasLost: false, withdrawals: [] };
    return { branch, result: branches.run([...outer, branch], async () => body()) };
  });
  const winner = await Promise.race(entrants.map((each) => each.result.catch(() => {}).then(() => each)));
  for (const { branch } of entrants.filter((each) => each !== winner)) {
    branch.hasLost = true;
    for (const withdraw of branch.withdrawals) withdraw();
  }
  return winner.result;
}
