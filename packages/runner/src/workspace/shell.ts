import { randomUUID } from 'node:crypto';
import { addAbortListener } from 'node:events';
import path from 'node:path';
import { finished } from 'node:stream/promises';
import { stripVTControlCharacters } from 'node:util';
import { tailOf } from '@farero/base';
import {
  baseEnvironment,
  explainFailure,
  openScratch,
  pickVariables,
  startConfined,
  type RunningProcess,
  type Workspace,
  type WorkspaceView,
} from '@farero/sandbox';
import { runFolder } from '@farero/store';
import { writesInCheckout, type Caller } from '@farero/workflows';
import prettyMs from 'pretty-ms';
import type { Host } from '../host/host.ts';
import { IdleWatchdog } from '../host/idle-watchdog.ts';

/** Test runners and installers put the cause last. */
const OUTPUT_KEPT = 16_000;

export interface ShellResult {
  /** How it failed, as in "exited with 1". Absent if it did not. */
  failure?: string;
  /** The end of both outputs, in the order they came, without colour codes. */
  output: string;
}

export interface ShellCommand {
  purpose: 'setup' | 'check';
  command: string;
  workspace: Workspace;
  /** Whose transcript shows it. */
  caller: Caller;
}

/** Runs a person's `--setup` or `--check`. It runs code that agents wrote, so it is confined as they are. */
export async function runShell(
  host: Host,
  { purpose, command, workspace, caller }: ShellCommand,
  signal: AbortSignal,
): Promise<ShellResult> {
  const { engine, run, resources, sandboxes } = host;
  const name = `${purpose}-${randomUUID()}`;
  const mayWrite = workspace.private === true || writesInCheckout(run.plan);
  const view: WorkspaceView = mayWrite
    ? await sandboxes.writerView(workspace)
    : { workspace, access: 'layer', frozen: await sandboxes.frozen() };
  // Checks run one after another, so they can share their caches.
  const keepCachesAs = purpose === 'check' ? purpose : name;
  const policy = sandboxes.policyFor({ task: caller.task, view, installs: true, keepCachesAs });
  const running = await startConfined(
    policy,
    await openScratch(path.join(runFolder(engine.home, run.id), name)),
    {
      command: '/bin/sh',
      args: ['-c', '--', command],
      cwd: workspace.path,
      env: {
        ...baseEnvironment(process.env),
        ...pickVariables(process.env, resources.grants.passEnv),
        CI: '1',
      },
    },
  );
  // Once it has ended, `stop` only waits for its scratch folder to go.
  const result = await watch(running, run.state.limits.idleTimeoutMs, signal).finally(() => running.stop());
  const explanation =
    result.failure === undefined ? '' : explainFailure(running.confinement, result.output, { view });
  if (explanation === '') return result;
  if (purpose === 'check') host.note(caller, { type: 'warning', text: `A check failed. ${explanation}` });
  return { ...result, output: `${result.output.trimEnd()}\n${explanation}`.trimStart() };
}

async function watch(running: RunningProcess, idleMs: number, signal: AbortSignal): Promise<ShellResult> {
  const result: ShellResult = { output: '' };
  const watchdog = new IdleWatchdog(idleMs, () => {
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
  return { ...result, output: stripVTControlCharacters(result.output) };
}
