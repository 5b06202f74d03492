import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { makeTemporaryFolder, waitAtMost } from '@farero/base';
import { runProcess, withEnginePath, type ProcessExit } from '@farero/sandbox';
import { withFileLock } from '@farero/store';

/** Claude and Codex both renew a token that has less than this left. */
const DUE_WITHIN_MS = 5 * 60_000;
const TIMEOUT_MS = 60_000;
const LOCK_TIMEOUT_MS = 15_000;
const LOCK_POLL_MS = 100;
const CHECK_INTERVAL_MS = 5000;
const RETRY_INTERVAL_MS = 60_000;

/**
 * How to have an agent renew the user's stored login outside the sandbox. Inside, it has only a copy, without the
 * refresh token.
 */
export interface Renewal {
  file: string;
  /** A file that exists while any process renews the login. The renewal command does not wait for it. */
  lock?: string;
  /** Updates the agent's copy. Returns when the login expires, if it does, in milliseconds since 1970. */
  syncCopy(): Promise<number | undefined>;
  /** The agent's own program, if the user has named one for the adapter to start. */
  program?: string;
  /** Arguments for the provider's command. They must run no model, and read nothing that an agent wrote. */
  args: string[];
  /** `scratch` is an empty folder, which is also the working folder. */
  env(scratch: string): Record<string, string>;
}

/** By login file. A refresh token works only once, so each renewal waits for the one before. */
const lastRenewals = new Map<string, Promise<unknown>>();

/**
 * Renews a login that is about to expire, and returns whether it still is. With no `command` it only copies what other
 * processes renewed. It never fails: the agent reports a bad login itself.
 */
export function renewIfDue(command: string[] | undefined, renewal: Renewal): Promise<boolean> {
  const next = Promise.resolve(lastRenewals.get(renewal.file))
    .then(async () => {
      if (!(await isDue(renewal))) return false;
      // An agent with a lock of its own keeps two renewals apart by itself.
      if (command) await (renewal.lock === undefined ? renewAlone : renew)(command, renewal);
      await waitForLock(renewal);
      return isDue(renewal);
    })
    .catch(() => true);
  lastRenewals.set(renewal.file, next);
  return next;
}

export async function keepRenewed(
  command: string[] | undefined,
  renewal: Renewal,
  exited: Promise<ProcessExit>,
): Promise<void> {
  let delayMs = CHECK_INTERVAL_MS;
  while ((await waitAtMost(delayMs, exited)) === undefined)
    delayMs = (await renewIfDue(command, renewal)) ? RETRY_INTERVAL_MS : CHECK_INTERVAL_MS;
}

async function isDue(renewal: Renewal): Promise<boolean> {
  return ((await renewal.syncCopy()) ?? Infinity) < Date.now() + DUE_WITHIN_MS;
}

async function waitForLock({ lock }: Renewal): Promise<void> {
  const deadline = Date.now() + LOCK_TIMEOUT_MS;
  while (lock !== undefined && existsSync(lock) && Date.now() < deadline) await sleep(LOCK_POLL_MS);
}

/** A run in another process may renew the same login. To send a used refresh token again can end the login. */
function renewAlone(command: string[], renewal: Renewal): Promise<void> {
  // Not `FILE.lock`: Codex could then not save the new tokens.
  return withFileLock(`${renewal.file}.farero`, async () => {
    if (await isDue(renewal)) await renew(command, renewal);
  });
}

/** It takes no abort signal, since stopping half way would lose the login. */
async function renew([command = '', ...args]: string[], renewal: Renewal): Promise<void> {
  const cwd = await makeTemporaryFolder(path.join(tmpdir(), 'farero-login-'));
  try {
    const env = { ...withEnginePath(renewal.env(cwd)), TMPDIR: tmpdir() };
    await runProcess({ command, args: [...args, ...renewal.args], cwd, env, timeoutMs: TIMEOUT_MS });
  } finally {
    await rm(cwd, { recursive: true, force: true });
  }
}
