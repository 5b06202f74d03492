import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { messageOf } from '@farero/base';
import { findUnsaved, topOf, type Workspace } from '@farero/sandbox';
import { runFolder, type Home } from '@farero/store';
import type { Plan } from '@farero/workflows';
import { isSandboxed } from '../checkout/checkout-record.ts';
import { readCloneRecord } from './clone-record.ts';
import { describeUnsaved, unsavedInParked } from './describe-unsaved.ts';

const FOLDER = 'worktree';

/** Where a writer's private clone is kept, and the branch that its work is saved to. */
export interface CloneSite {
  folder: string;
  branch: string;
}

/** What every git operation on a clone needs. */
export interface CloneAccess {
  repository: Workspace;
  sandboxed: boolean;
  scratch: string;
  onWorker: boolean;
}

/** The clone of a `--worktree` run, which its follow-ups share. */
export function runCloneSite(home: Home, run: string, plan: Plan): CloneSite {
  const origin = plan.continues?.origin ?? run;
  return { folder: path.join(runFolder(home, origin), FOLDER), branch: `farero/${origin}` };
}

export function memberCloneSite(home: Home, run: string, conversation: string): CloneSite {
  return {
    folder: path.join(runFolder(home, run), conversation, FOLDER),
    branch: `farero/${run}-${conversation}`,
  };
}

export function cloneAccess({ folder }: CloneSite, plan: Plan, onWorker = false): CloneAccess {
  const scratch = path.join(folder, 'scratch');
  return { repository: plan.workspace, onWorker, sandboxed: isSandboxed(plan), scratch };
}

/** Looks at each clone in a run's folder as it is now. `reason` says what removing that clone would lose. */
export async function* inspectClones(
  home: Home,
  run: string,
  readPlan: () => Plan,
): AsyncGenerator<{ path: string; reason?: string }> {
  const folder = runFolder(home, run);
  const names = existsSync(folder) ? readdirSync(folder) : [];
  for (const name of names.filter((name) => name === FOLDER || existsSync(path.join(folder, name, FOLDER)))) {
    const plan = readPlan();
    const location = name === FOLDER ? runCloneSite(home, run, plan) : memberCloneSite(home, run, name);
    const { workspace, start, parked } = (await readCloneRecord(location.folder)) ?? {};
    if (workspace === undefined || start === undefined || !existsSync(topOf(workspace))) continue;
    try {
      const unsaved = parked
        ? unsavedInParked(workspace, parked)
        : await findUnsaved(workspace, { ...cloneAccess(location, plan), start, branch: location.branch });
      yield { path: topOf(workspace), ...describeUnsaved(workspace, unsaved) };
    } catch (error) {
      yield { path: topOf(workspace), reason: `It cannot be compared with its branch. ${messageOf(error)}` };
    }
  }
}
