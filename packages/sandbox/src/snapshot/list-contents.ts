import { relative } from 'node:path';
import { readOnlyGit } from '../git/confine-git.ts';
import { exclusionTest } from '../walk-files.ts';
import { topOf, type Workspace } from '../workspace/workspace.ts';
import { scanRepository, scanRest, type Scan } from './scan-repository.ts';
import type { SnapshotOptions } from './snapshot.ts';

/** For each file that git does not ignore, by its path from the top, a text that changes with its content or mode. */
export async function listContents(
  workspace: Workspace,
  { sandboxed, exclude = [], env = process.env }: Omit<SnapshotOptions, 'scratch'>,
): Promise<Map<string, string | undefined>> {
  const top = topOf(workspace);
  const scan: Scan = { found: new Map(), isExcluded: exclusionTest(top, exclude) };
  if (workspace.root === undefined) scanRest(top, 'file', scan);
  else await scanRepository(await readOnlyGit(workspace, env, sandboxed), scan);
  const files = [...scan.found].filter(([, { kind }]) => kind === 'file');
  return new Map(files.map(([path, { content, stamp }]) => [relative(top, path), content ?? stamp]));
}
