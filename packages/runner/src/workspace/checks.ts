import { FareroError } from '@farero/base';
import { nameText } from '@farero/store';
import { findTask, ROOT_TASK } from '@farero/workflows';
import type { Host } from '../host/host.ts';
import { runShell, type ShellResult } from './shell.ts';
import { runClone, sharedWorkspace } from './work.ts';

/** Runs the plan's checks in order, up to the first that fails, and tells the run. It never rejects. */
export async function runChecks(host: Host, signal: AbortSignal): Promise<void> {
  const { plan, state } = host.run;
  const root = { task: ROOT_TASK, attempt: findTask(state, ROOT_TASK)?.attemptCount ?? 0 };
  try {
    const workspace = await sharedWorkspace(host);
    for (const command of plan.requirements.checks) {
      const run = (): Promise<ShellResult> =>
        runShell(host, { purpose: 'check', command, workspace, caller: root }, signal).catch(unstartable);
      const { failure, output } = await (runClone(host)?.disregard(run) ?? run());
      const status = failure === undefined ? 'completed' : 'failed';
      host.note(root, { type: 'tool', title: `check: ${command}`, kind: 'execute', status, output });
      if (failure === undefined) continue;
      const text = nameText(host.masker.mask(output));
      host.dispatch({ type: 'checked', failed: { command, ending: failure, output: text.ref } }, [text]);
      return;
    }
    host.dispatch({ type: 'checked' });
  } catch (error) {
    if (!signal.aborted) host.abandon(error);
  }
}

function unstartable(error: unknown): ShellResult {
  if (error instanceof FareroError) return { failure: 'could not be started', output: error.message };
  throw error;
}
