import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { replaceFile } from '@farero/base';
import {
  openWithUncommitted,
  readUncommittedFiles,
  type ReviewedFiles,
  type UncommittedFile,
} from '@farero/sandbox';
import { runFolder, type Home } from '@farero/store';
import type { Plan } from '@farero/workflows';
import { isSandboxed } from '../checkout/checkout-record.ts';
import { MAX_DIFF_FILE } from './read-sides.ts';

/** Keeps the uncommitted files that a review is given, for its diff. The run's folder must exist. */
export async function keepUncommitted(home: Home, run: string, plan: Plan): Promise<void> {
  if (!plan.uncommitted || plan.workspace.root === undefined) return;
  const files = await readUncommittedFiles(
    plan.workspace,
    isSandboxed(plan),
    MAX_DIFF_FILE.mebibytes * 2 ** 20,
  );
  await replaceFile(fileOf(home, run), JSON.stringify(files), 0o600);
}

/** Undefined if the run has kept none. */
export async function openKeptUncommitted(
  home: Home,
  run: string,
  plan: Plan,
): Promise<ReviewedFiles | undefined> {
  const file = fileOf(home, run);
  if (!existsSync(file)) return undefined;
  return openWithUncommitted(plan.workspace, JSON.parse(await readFile(file, 'utf8')) as UncommittedFile[]);
}

function fileOf(home: Home, run: string): string {
  return path.join(runFolder(home, run), 'uncommitted.json');
}
