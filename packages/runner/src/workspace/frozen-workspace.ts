import { existsSync } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import path from 'node:path';
import { codeOf, replaceFile } from '@farero/base';
import { isSandboxed, keepUncommitted } from '@farero/history';
import {
  changedAttachments,
  freezeWorkspace,
  removeClone,
  type FrozenWorkspace,
  type UserEnvironment,
} from '@farero/sandbox';
import { runFolder, type Home } from '@farero/store';
import { hasWriter, type Plan } from '@farero/workflows';

/** Written last, so that a copy which was cut short has none. */
interface FrozenRecord {
  /** Absent if the workspace was too large to copy. */
  frozen?: FrozenWorkspace;
}

export function frozenFolder(home: Home, run: string): string {
  return path.join(runFolder(home, run), 'frozen');
}

/** Whether the run works on a copy of its files from its start. A clone or a worker's checkout needs no other copy. */
export function isFrozen(plan: Plan): boolean {
  return !hasWriter(plan) && !plan.worktree && plan.engine !== 'temporal';
}

/** The run's copy of its workspace, which is made now if it has none. */
export async function openFrozen(
  home: Home,
  run: string,
  plan: Plan,
  user: UserEnvironment,
): Promise<FrozenWorkspace | undefined> {
  if (!isFrozen(plan)) return undefined;
  const folder = frozenFolder(home, run);
  const recordFile = path.join(folder, 'record.json');
  try {
    return (JSON.parse(await readFile(recordFile, 'utf8')) as FrozenRecord).frozen;
  } catch (error) {
    if (codeOf(error) !== 'ENOENT') throw error;
  }
  await removeClone(folder);
  const options = { user, hidden: [home.folder], sandboxed: isSandboxed(plan) };
  const record: FrozenRecord = { frozen: await freezeWorkspace(plan.workspace, folder, options) };
  await replaceFile(recordFile, JSON.stringify(record), 0o600);
  await keepUncommitted(home, run, plan);
  return record.frozen;
}

/** What the run was shown from the checkout itself, as too large to copy, and that has changed there since its start. */
export async function changedSinceFrozen(home: Home, run: string, { workspace }: Plan): Promise<string[]> {
  const recordFile = path.join(frozenFolder(home, run), 'record.json');
  if (!existsSync(recordFile)) return [];
  const { frozen } = JSON.parse(await readFile(recordFile, 'utf8')) as FrozenRecord;
  return frozen ? changedAttachments(workspace, frozen, (await stat(recordFile)).mtimeMs) : [];
}
