import { addAbortListener } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import path from 'node:path';
import { finished } from 'node:stream/promises';
import { tailOf } from '@farero/base';
import {
  baseEnvironment,
  startProcess,
  workspaceConfinement,
  type RunningProcess,
  type Workspace,
} from '@farero/sandbox';
import { runFolder } from '@farero/store';
import prettyMs from 'pretty-ms';
import type { Host } from './host.ts';
import { Watchdog } from './watchdog.ts';

/** Test runners and installers put the cause last. */
const OUTPUT_KEPT = 16_000;

export interface ShellResult {
  /** How it failed, as in "exited with 1". Absent if it did not. */
  failure?: string;
  /** The end of both outputs, in the order they came. */
  output: string;
}

/** Runs a person's `--setup` or `--check`. It runs code that agents wrote, so it is confined as they are. */
export async function runShell(
  host: Host,
  command: string,
  place: Workspace,
  signal: AbortSignal,
): Promise<ShellResult> {
  const { engine, run } = host;
  const scratch = await mkdtemp(path.join(runFolder(engine.home, run.id), 'shell-'));
  const mayWrite = place.private === true || run.plan.roles.some((role) => !role.readOnly);
  const { writable, readable } = workspaceConfinement(place, { writable: mayWrite });
  const confinement = {
    writable: [...writable, scratch, ...(mayWrite ? run.plan.writable : [])],
    readable,
    hidden: [engine.home.folder],
  };
  try {
    const running = await startProcess({
      command: '/bin/sh',
      args: ['-c', '--', command],
      cwd: place.path,
      env: { ...baseEnvironment(process.env), TMPDIR: scratch, CI: '1' },
      confinement: run.plan.roles[0].enforcement === 'os' ? confinement : undefined,
    });
    return await watch(running, run.state.limits.idleTimeoutMs, signal);
  } finally {
    await rm(scratch, { recursive: true, force: true }).catch(() => undefined);
  }
}

async function watch(running: RunningProcess, idleMs: number, signal: AbortSignal): Promise<ShellResult> {
  const result: ShellResult = { output: '' };
  const watchdog = new Watchdog(idleMs, () => {
    result.failure = `printed nothing for ${prettyMs(idleMs)}`;
    void running.stop();
  });
  const outputs = [running.stdout, running.stderr].map((stream) =>
    stream.setEncoding('utf8').on('data', (text: string) => {
      result.output = tailOf(result.output + text, OUTPUT_KEPT);
      watchdog.reset();
    }),
  );
  running.stdin.end();
  const listener = addAbortListener(signal, () => void running.stop());
  const [exit] = await watchdog.watch(() =>
    Promise.all([running.exited, ...outputs.map((stream) => finished(stream))]),
  );
  listener[Symbol.dispose]();
  signal.throwIfAborted();
  if (exit.code !== 0) result.failure ??= `exited with ${exit.code ?? exit.signal ?? ''}`;
  return result;
}
