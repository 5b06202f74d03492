import { statsAt } from '../raw-files.ts';
import type { PrivateClone } from '../workspace/workspace.ts';
import { findIgnoredWork, withOwnIndex } from './ignored-work.ts';
import { withClone, type WorkOptions } from './open-clone.ts';
import type { Start } from './start.ts';

/** The ignored files that count as work now, each with its change time. */
export function stampIgnoredWork(
  clone: PrivateClone,
  options: WorkOptions & { start: Start },
): Promise<Map<string, number>> {
  return withClone(clone, options, async (open) => {
    const paths = await findIgnoredWork(withOwnIndex(open), options.start);
    return new Map(paths.map((path) => [path, statsAt(open.git.cwd, path)?.ctimeMs ?? 0]));
  });
}

/** The start, with what a command has added between two calls of `stampIgnoredWork` noted as nobody's work. */
export function withLeftovers(start: Start, before: Map<string, number>, after: Map<string, number>): Start {
  const added = [...after].filter(([path]) => !before.has(path));
  return { ...start, leftovers: [...new Map([...(start.leftovers ?? []), ...added])] };
}
