import { readdirSync } from 'node:fs';
import path from 'node:path';
import type { Site } from '../site.ts';

/** Paths in a site that only a live process, or a run that has not ended, has a use for. */
const PASSING = [
  /^(tmp|user)\/./,
  // The locks of a checkout and of a pull request stay, since removing one could give it two holders.
  /^home\/scratch\/(?!(checkout|post)-\w+\.lock$)/,
  // The remover adds `.PID` to a name.
  /^home\/runs\/\w+\/(frozen|caches|guidance|t\d+\/(scratch|clone|snapshots))(\.\d+)?$/,
  /^home\/runs\/\w+\/checkout\/(kept|scratch)-/,
  /^home\/runs\/.*\/worktree\/scratch\/(?!lfs$)/,
  // A UUID, or the end of a `temporaryPath`. Agents name their own sessions so.
  /^home\/(?!.*\/state\/).*[\da-f]{4}-[\da-f]{12}\b/,
  /^work\/\.git\/.*(\.lock|\.farero|(?<=\/)tmp_\w+)$/,
];

/** What should have gone from a site, once its one run has ended and each command has been completed. */
export function findStrayFiles({ folder }: Site, run: string): string[] {
  const isStray = (name: string): boolean =>
    PASSING.some((pattern) => pattern.test(name)) ||
    (path.dirname(name) === 'home/runs' && path.basename(name) !== run);
  const below = (parent: string): string[] =>
    readdirSync(path.join(folder, parent), { withFileTypes: true }).flatMap((entry) => {
      const name = path.join(parent, entry.name);
      if (isStray(name)) return `${name} was left behind.`;
      return entry.isDirectory() ? below(name) : [];
    });
  return below('');
}
