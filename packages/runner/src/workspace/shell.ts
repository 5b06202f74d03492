import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { FareroError, tailOf } from '@farero/base';
import {
  baseEnvironment,
  explainFailure,
  openScratch,
  pickVariables,
  startConfined,
  superviseProcess,
  type RunningProcess,
  type Workspace,
  type WorkspaceView,
} from '@farero/sandbox';
import { runFolder } from '@farero/store';
import { writesInCheckout, type Caller } from '@farero/workflows';
import prettyMs from 'pretty-ms';
import type { HostPort } from '../host/host-port.ts';
import { IdleWatchdog } from '../host/idle-watchdog.ts';
import type { RunSandboxes } from './run-sandboxes.ts';

/** The end is what is kept, since test runners and installers put the cause last. */
const MAX_OUTPUT_CHARS = 16_000;

export interface ShellHost extends Pick<HostPort, 'engine' | 'run' | 'resources' | 'clock' | 'transcribe'> {
  sandboxes: RunSandboxes;
}

export interface ShellResult {
  /** How it failed, as in "exited with 1". Absent if it did not. */
  failure?: string;
  /** The end of both outputs, in the order they came, without colour codes. */
  output: string;
}

interface ShellCommand {
  purpose: 'setup' | 'check';
  command: string;
  workspace: Workspace;
  /** Whose transcript shows it. */
  caller: Caller;
}

/** Runs a person's `--setup` or `--check`, and adds it to the caller's transcript. */
export async function runShell(
  host: ShellHost,
  shell: ShellCommand,
  signal: AbortSignal,
): Promise<ShellResult> {
  const { purpose, command, caller } = shell;
  const result = await runConfined(host, shell, signal).catch((error: unknown) => {
    // A check that cannot start is a failed check, which the root is told of.
    if (purpose === 'check' && error instanceof FareroError)
      return { failure: 'could not be started', output: error.message };
    throw error;
  });
  const status = result.failure === undefined ? 'completed' : 'failed';
  host.transcribe(caller, {
    type: 'tool',
    title: `${purpose}: ${command}`,
    kind: 'execute',
    status,
    output: result.output,
  });
  return result;
}

/** The command runs code that agents wrote, so it is confined as they are. */
async function runConfined(
  host: ShellHost,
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
  // The process has ended by then, so `stop` only waits for its scratch folder to be removed.
  const result = await collectOutput(running, host, signal).finally(() => running.stop());
  const explanation =
    result.failure === undefined ? '' : explainFailure(running.confinement, result.output, { view });
  if (explanation === '') return result;
  if (purpose === 'check')
    host.transcribe(caller, { type: 'warning', text: `A check failed. ${explanation}` });
  return { ...result, output: `${result.output.trimEnd()}\n${explanation}`.trimStart() };
}

async function collectOutput(
  running: RunningProcess,
  { run, clock }: ShellHost,
  signal: AbortSignal,
): Promise<ShellResult> {
  const idleMs = run.state.limits.idleTimeoutMs;
  const result: ShellResult = { output: '' };
  const watchdog = new IdleWatchdog(clock, idleMs, () => {
    result.failure = `printed nothing for ${prettyMs(idleMs)}`;
    void running.stop();
  });
  const onOutput = (text: string): void => {
    result.output = tailOf(result.output + text, MAX_OUTPUT_CHARS);
    watchdog.reset();
  };
  const exit = await watchdog.watch(() => superviseProcess(running, { signal, onOutput, maxOutputBytes: 0 }));
  signal.throwIfAborted();
  if (exit.code !== 0) result.failure ??= `exited with ${exit.code ?? exit.signal ?? ''}`;
  return { ...result, output: stripVTControlCharacters(result.output) };
}
