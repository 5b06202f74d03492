import { randomUUID } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { relative, resolve } from 'node:path';
import { byPath } from '../checkout/entries.ts';
import { readOnlyGit } from '../git/confine-git.ts';
import type { Environment } from '../process/environment.ts';
import { exclusionTest } from '../walk-files.ts';
import { topOf, type Workspace } from '../workspace/workspace.ts';
import { isSame, type FileKind, type Fingerprint } from './fingerprint.ts';
import { scanRepository, scanRest, type Scan } from './scan-repository.ts';

export interface SnapshotOptions {
  /** Where the snapshot is stored. Agents should not be able to write there. */
  scratch: string;
  /** Whether to run git inside the sandbox. */
  sandboxed: boolean;
  /** Folders to leave out, such as a home folder inside the workspace. `scratch` always is. */
  exclude?: string[];
  /** Where git is found and whose git settings apply. Default: this process's. */
  env?: Environment;
}

/** Plain JSON, so it survives a restart. It is valid for as long as its file, in `scratch`, exists. */
export interface Snapshot {
  file: string;
}

export interface FileChange {
  /** Relative to the work tree's root, or to the folder if it is not in a repository. */
  path: string;
  change: 'added' | 'modified' | 'deleted';
  kind: FileKind;
}

/** Records the state of a workspace. Nothing in it is written to, and no program that it names is run. */
export async function snapshotWorkspace(workspace: Workspace, options: SnapshotOptions): Promise<Snapshot> {
  const { scratch, sandboxed, exclude = [], env = process.env } = options;
  const top = topOf(workspace);
  mkdirSync(scratch, { recursive: true });
  const scan: Scan = { found: new Map(), isExcluded: exclusionTest(top, [scratch, ...exclude]) };

  const isRepository = workspace.root !== undefined;
  if (isRepository) await scanRepository(await readOnlyGit(workspace, env, sandboxed), scan);
  scanRest(top, isRepository ? 'ignored' : 'file', scan);

  const file = resolve(scratch, `snapshot-${randomUUID()}.json`);
  await writeFile(file, JSON.stringify([...scan.found].map(([path, print]) => [relative(top, path), print])));
  return { file };
}

/** What differs between two snapshots of one workspace, taken with the same options. Sorted by path. */
export async function changedFiles(before: Snapshot, after: Snapshot): Promise<FileChange[]> {
  const [old, now] = await Promise.all([readSnapshot(before), readSnapshot(after)]);
  const changes: FileChange[] = [];
  for (const [path, print] of now) {
    const was = old.get(path);
    if (was === undefined) changes.push({ path, change: 'added', kind: print.kind });
    else if (!isSame(was, print)) changes.push({ path, change: 'modified', kind: print.kind });
  }
  for (const [path, { kind }] of old) {
    if (!now.has(path)) changes.push({ path, change: 'deleted', kind });
  }
  return changes.sort(byPath);
}

async function readSnapshot({ file }: Snapshot): Promise<Map<string, Fingerprint>> {
  return new Map(JSON.parse(await readFile(file, 'utf8')) as [string, Fingerprint][]);
}
