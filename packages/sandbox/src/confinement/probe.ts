import { FareroError, messageOf } from '@farero/base';
import { runProcess } from '../process/run-process.ts';

export type SandboxStatus =
  { available: true; kind: 'bubblewrap' | 'seatbelt' } | { available: false; reason: string; fix: string };

let status: Promise<SandboxStatus> | undefined;

/** Starts a confined process, once: an installed sandbox may still be forbidden by the host. */
export function probeSandbox(): Promise<SandboxStatus> {
  return (status ??= probe());
}

async function probe(): Promise<SandboxStatus> {
  const kind = process.platform === 'darwin' ? 'seatbelt' : 'bubblewrap';
  const fix =
    kind === 'seatbelt'
      ? 'Run farero outside any other sandbox: Seatbelt does not nest.'
      : 'Allow user namespaces: on Ubuntu, give bwrap an AppArmor profile; in a container, relax its seccomp, AppArmor and /proc restrictions.';
  try {
    const result = await runProcess({
      command: '/bin/sh',
      args: ['-c', ':'],
      cwd: '/',
      env: {},
      confinement: { writable: [], readable: [], hidden: [] },
      timeoutMs: 10_000,
    });
    if (result.code === 0) return { available: true, kind };
    return { available: false, reason: `A confined command failed. ${result.stderr}`.trim(), fix };
  } catch (error) {
    const isMissing = error instanceof FareroError && error.code === 'sandbox-missing';
    return { available: false, reason: messageOf(error), fix: isMissing ? error.hint : fix };
  }
}
