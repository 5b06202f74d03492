import { FareroError } from '@farero/base';
import { askGit, runGit, type Git } from '../git/git.ts';

/** Best first. A fork's `upstream` comes last: its user may not have fetched it for a long time. */
const CANDIDATES = [
  ...['HEAD', 'main', 'master'].map((name) => `refs/remotes/origin/${name}`),
  ...['main', 'master', 'trunk', 'develop'].map((name) => `refs/heads/${name}`),
  ...['HEAD', 'main', 'master'].map((name) => `refs/remotes/upstream/${name}`),
];

export interface Base {
  name: string;
  commit: string;
}

/** The default branch, or else the branch that the current one tracks. */
export async function detectBase(git: Git): Promise<Base | undefined> {
  const format = '%(refname) %(objectname) %(refname:short) %(symref:short)';
  const output = await runGit(git, ['for-each-ref', `--format=${format}`, ...CANDIDATES]);
  const refs = output.split('\n').map((line) => {
    const [ref = '', commit = '', name = '', target = ''] = line.split(' ');
    return { ref, commit, name: target || name };
  });

  const [found] = CANDIDATES.flatMap((candidate) => refs.filter(({ ref }) => ref === candidate));
  if (found) return { name: found.name, commit: found.commit };
  const upstream = await askGit(git, ['rev-parse', '--abbrev-ref', '@{upstream}']);
  return upstream ? findBase(git, upstream) : undefined;
}

export async function requireBase(git: Git, name: string): Promise<Base> {
  const base = await findBase(git, name);
  if (base) return base;
  throw unknownBase(name, `it does not name a commit in ${git.cwd}`);
}

export async function findBase(git: Git, name: string): Promise<Base | undefined> {
  // Agents put the name in git commands, where a leading dash would make it an option.
  if (name.startsWith('-') || name.includes('\0')) return undefined;
  const commit = await askGit(git, ['rev-parse', '--quiet', '--verify', `${name}^{commit}`]);
  // `^main` verifies too, as "not main".
  return commit === undefined || commit.startsWith('^') ? undefined : { name, commit };
}

export function unknownBase(name: string, reason: string): FareroError {
  return new FareroError('usage', 'unknown-base', `Cannot compare with ${JSON.stringify(name)}: ${reason}.`, {
    hint: 'Give --base a branch, tag or commit of the repository (fetch it first if need be), or leave it out.',
  });
}
