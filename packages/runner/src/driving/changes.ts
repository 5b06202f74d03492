import { readFile, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { changedFiles, snapshotWorkspace, type Snapshot, type UserEnvironment } from '@farero/sandbox';
import { runFolder, type Home } from '@farero/store';
import { ROOT_TASK, type Changes, type Plan } from '@farero/workflows';
import type { Host } from './host.ts';

const FILES_KEPT = 1000;

/** Records the workspace as a run finds it. It is kept in the run's folder, for whichever process ends the run. */
export async function recordBaseline(
  home: Home,
  run: string,
  plan: Plan,
  user: UserEnvironment,
): Promise<void> {
  if (!canChangeFiles(plan) || plan.worktree) return;
  await writeFile(baselineFile(home, run), JSON.stringify(await snapshot(home, run, plan, user)));
}

/** Undefined if it cannot be told, which is no reason to fail a run. */
export async function findChanges({
  engine: { home },
  run: { id, plan, tasks },
  kit,
  log,
}: Host): Promise<Changes | undefined> {
  if (plan.worktree) {
    const { saved, unsaved } = tasks.get(ROOT_TASK)?.work ?? {};
    if (saved) return { files: saved.files, count: saved.count };
    return unsaved ? undefined : toChanges([]);
  }
  if (!canChangeFiles(plan)) return toChanges([]);
  try {
    const before = JSON.parse(await readFile(baselineFile(home, id), 'utf8')) as Snapshot;
    const changes = await changedFiles(before, await snapshot(home, id, plan, kit.user));
    await rm(path.dirname(baselineFile(home, id)), { recursive: true });
    return toChanges(changes.flatMap((change) => (change.kind === 'file' ? change.path : [])));
  } catch (error) {
    log.warn({ err: error }, 'could not tell which files changed');
    return undefined;
  }
}

export function toChanges(files: string[]): Changes {
  return { files: files.slice(0, FILES_KEPT), count: files.length };
}

function canChangeFiles({ roles }: Plan): boolean {
  return roles.some((role) => !role.readOnly || role.enforcement !== 'os');
}

async function snapshot(
  home: Home,
  run: string,
  { workspace, roles }: Plan,
  user: UserEnvironment,
): Promise<Snapshot> {
  const sandboxed = roles[0].enforcement === 'os';
  return snapshotWorkspace(workspace, {
    scratch: path.dirname(baselineFile(home, run)),
    sandboxed,
    filesOnly: true,
    settings: sandboxed ? await user.gitSettings() : undefined,
    exclude: [home.folder],
  });
}

function baselineFile(home: Home, run: string): string {
  return path.join(runFolder(home, run), 'snapshots', 'baseline.json');
}
