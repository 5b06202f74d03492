import { basename, join } from 'node:path';
import { pathsIn, statsOf } from '../paths.ts';
import { topOf, type Workspace } from '../workspace/workspace.ts';
import type { FrozenWorkspace } from './freeze-workspace.ts';

/** An installer changes a folder near its top, so the look goes level by level and stops here. */
const MAX_LOOKS = 3000;

/** Of what was too large to copy and is shown from the workspace itself, the paths that have changed since `sinceMs`. */
export function changedAttachments(
  workspace: Workspace,
  { attached }: FrozenWorkspace,
  sinceMs: number,
): string[] {
  return attached
    .filter(({ path, kind }) => kind !== 'output' && hasChanged(join(topOf(workspace), path), sinceMs))
    .map(({ path }) => path);
}

function hasChanged(top: string, sinceMs: number): boolean {
  const waiting = [top];
  for (const path of waiting) {
    const stats = statsOf(path);
    // An editor or a development server keeps its cache among the dependencies, in a folder such as `.vite`.
    if (stats?.isDirectory() && path !== top && /^(\.(?!pnpm$)|__pycache__$)/.test(basename(path))) continue;
    // Not the change time, which moves when pnpm links the same file into another project.
    if (stats === undefined || stats.mtimeMs > sinceMs) return true;
    if (stats.isDirectory() && waiting.length < MAX_LOOKS) waiting.push(...pathsIn(path).slice(0, MAX_LOOKS));
  }
  return false;
}
