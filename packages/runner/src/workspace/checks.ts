import path from 'node:path';
import { isSandboxed } from '@farero/history';
import { createPrivateClone, removeClone, type Workspace } from '@farero/sandbox';
import { hashText } from '@farero/store';
import { findTask, ROOT_TASK } from '@farero/workflows';
import type { HostPort } from '../host/host-port.ts';
import { differingFiles, digestOf, readContents, type FileContents } from './file-contents.ts';
import { frozenFolder } from './frozen-workspace.ts';
import type { RunClones } from './run-clones.ts';
import { runShell, type ShellHost, type ShellResult } from './shell.ts';
import { toChanges } from './to-changes.ts';

type Port = ShellHost & Pick<HostPort, 'masker' | 'dispatch' | 'abandon'> & { clones: RunClones };

/** Runs the plan's checks in order, up to the first that fails, and reports the result to the run. It never rejects. */
export async function runChecks(host: Port, signal: AbortSignal): Promise<void> {
  const { plan, state } = host.run;
  const { shared } = host.clones;
  const caller = { task: ROOT_TASK, attempt: findTask(state, ROOT_TASK)?.attemptCount ?? 0 };
  try {
    const workspace = await workspaceToCheck(host);
    const { checks, reviewLast } = plan.requirements;
    // Files that git cannot list count as not reviewed.
    const look = async (): Promise<FileContents | undefined> =>
      reviewLast && readContents(host, workspace).catch(() => undefined);
    const before = await look();
    for (const command of checks) {
      const run = (): Promise<ShellResult> =>
        runShell(host, { purpose: 'check', command, workspace, caller }, signal);
      const { failure, output } = await (shared?.runIgnoringLeftovers(run) ?? run());
      if (failure === undefined) continue;
      const text = hashText(host.masker.mask(output));
      host.dispatch({ type: 'checked', failed: { command, ending: failure, output: text.ref } }, [text]);
      return;
    }
    // A check runs code that agents wrote, so it may change the files after their review.
    const after = checks.length === 0 ? before : await look();
    const changed = before && after ? differingFiles(before, after) : [];
    const changedByChecks = changed.length > 0 ? toChanges(changed) : undefined;
    host.dispatch({ type: 'checked', files: after && digestOf(after), changedByChecks });
  } catch (error) {
    if (!signal.aborted) host.abandon(error);
  }
}

async function workspaceToCheck({ engine, run: { id, plan }, clones }: Port): Promise<Workspace> {
  if (clones.shared) return (await clones.shared.make(plan.workspace)).workspace;
  if (plan.workspace.head === undefined || isSandboxed(plan)) return plan.workspace;
  // Only a sandbox can show a named commit at the checkout's path. The clone is removed with the frozen copy.
  const folder = path.join(frozenFolder(engine.home, id), 'check');
  await removeClone(folder);
  return createPrivateClone(plan.workspace, folder);
}
