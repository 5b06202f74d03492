import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { nameSome } from '@farero/base';
import { isSandboxed, recordOf } from '@farero/history';
import {
  changedFiles,
  endRound,
  listChanges,
  readRoundChanges,
  snapshotWorkspace,
  type Snapshot,
} from '@farero/sandbox';
import { runFolder } from '@farero/store';
import { ROOT_TASK, type Changes } from '@farero/workflows';
import type { HostPort } from '../host/host-port.ts';
import { canChangeCheckout } from './keep-checkout.ts';
import { toChanges } from './to-changes.ts';

type Port = Pick<HostPort, 'engine' | 'run' | 'log' | 'warn'>;

/** Records what the run changed in the checkout. Call it once the run's processes are gone. */
export async function recordChanges(host: Port): Promise<void> {
  const { engine, run, log } = host;
  if (!canChangeCheckout(run.plan)) return;
  // After a failure the copy of the checkout is still there, for `runs undo` or a resume.
  const disabled = await endRound(recordOf(engine.home, run.id, run.plan)).catch((error: unknown) => {
    log.warn({ err: error }, 'could not record what changed in the checkout');
    return [];
  });
  warnOfDisarmed(disabled, (text) => host.warn(text));
}

export function warnOfDisarmed(disabled: string[], warn: ((text: string) => void) | undefined): void {
  if (disabled.length === 0) return;
  warn?.(
    `A writer left settings or hooks that your git would have run. ".disabled" was added to their names: ${nameSome(disabled)}`,
  );
}

/** The files that an ending run changed. Gives undefined if they cannot be found out, which must not fail the run. */
export async function findChanges(host: Port): Promise<Changes | undefined> {
  const { id, plan, tasks } = host.run;
  if (plan.worktree) {
    const { saved, unsaved } = tasks.get(ROOT_TASK)?.work ?? {};
    if (saved) return { files: saved.files, count: saved.count };
    return unsaved ? undefined : toChanges([]);
  }
  if (!canChangeCheckout(plan)) return toChanges([]);
  await recordChanges(host);
  try {
    const { changes = [], unkept = [] } =
      (await readRoundChanges(recordOf(host.engine.home, id, plan))) ?? {};
    const files = [
      ...listChanges(changes).map((file) => file.path),
      ...(await changedSinceBaseline(host)),
      ...unkept,
    ];
    return toChanges([...new Set(files)]);
  } catch (error) {
    host.log.warn({ err: error }, 'could not tell which files changed');
    return undefined;
  }
}

/** A run that was paused under schema 8 has a snapshot from its start in place of a copy of the checkout. */
async function changedSinceBaseline({ engine: { home }, run: { id, plan } }: Port): Promise<string[]> {
  const scratch = path.join(runFolder(home, id), 'snapshots');
  const file = path.join(scratch, 'baseline.json');
  if (!existsSync(file)) return [];
  const now = await snapshotWorkspace(plan.workspace, {
    scratch,
    sandboxed: isSandboxed(plan),
    exclude: [home.folder],
  });
  const changes = await changedFiles(JSON.parse(await readFile(file, 'utf8')) as Snapshot, now);
  return changes.flatMap((change) => (change.kind === 'file' ? change.path : []));
}
