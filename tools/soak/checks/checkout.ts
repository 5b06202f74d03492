import { createHash } from 'node:crypto';
import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import path from 'node:path';
import type { Site } from '../site.ts';

/** Each path of a checkout with its kind, mode and content, whatever git makes of it. `.git` has entries of its own. */
export type Tree = Map<string, string>;

const GIT_STATE = {
  '.git/HEAD': 'cat .git/HEAD; git rev-parse HEAD',
  '.git/config': 'cat .git/config',
  '.git/index': 'git ls-files --stage',
};
/** The file that `apply` and `undo` write before they move it into place. */
const DRAFT = '.farero-draft';

export async function readTree(site: Site, top = site.checkout): Promise<Tree> {
  const parts = (await site.shell(Object.values(GIT_STATE).join('; printf "\\0"; '), top)).split('\0');
  const tree: Tree = new Map(
    Object.keys(GIT_STATE).map((name, at) => [name, `git ${hash(parts[at] ?? '')}`]),
  );
  const add = (name: string): void => {
    const file = path.join(top, name);
    const stats = lstatSync(file);
    const mode = (stats.mode & 0o7777).toString(8);
    if (stats.isSymbolicLink()) tree.set(name, `link ${readlinkSync(file)}`);
    else if (!stats.isDirectory()) tree.set(name, `file ${mode} ${hash(readFileSync(file))}`);
    else {
      tree.set(name, `folder ${mode}`);
      for (const child of readdirSync(file)) if (child !== '.git') add(path.join(name, child));
    }
  };
  add('.');
  return tree;
}

/** The checkout is exactly as expected. `when` ends each sentence. */
export function compareTrees(found: Tree, expected: Tree, when: string): string[] {
  return differingPaths(found, expected).map(
    (name) => `${name} is ${found.get(name) ?? 'absent'} ${when}, and not ${expected.get(name) ?? 'absent'}.`,
  );
}

/** While a change is unfinished, each path is as it was before or as it will be after. */
export function findTornFiles(found: Tree, before: Tree, after: Tree): string[] {
  const kindIn = (tree: Tree, name: string): string | undefined => tree.get(name)?.split(' ')[0];
  // A file cannot take the place of a folder in one step.
  const isBetweenKinds = (name: string): boolean =>
    !found.has(name) && kindIn(before, name) !== kindIn(after, name);
  return differingPaths(found, before)
    .filter(
      (name) => found.get(name) !== after.get(name) && path.basename(name) !== DRAFT && !isBetweenKinds(name),
    )
    .map(
      (name) => `A kill left ${name} as ${found.get(name) ?? 'absent'}, which is neither of its versions.`,
    );
}

export function differingPaths(one: Tree, other: Tree): string[] {
  return [...new Set([...one.keys(), ...other.keys()])].filter((name) => one.get(name) !== other.get(name));
}

function hash(content: Buffer | string): string {
  return createHash('sha256').update(content).digest('hex').slice(0, 16);
}
