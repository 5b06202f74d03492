import { gitValue, runGit, withVariables, type Git } from '../git/git.ts';

export interface Commit {
  id: string;
  tree: string;
  /** Separated by spaces. */
  parents: string;
  /** In seconds. */
  time: string;
  subject: string;
}

/** Those of `names` that exist, in order, each commit once. */
export async function readCommits(git: Git, names: string[]): Promise<Commit[]> {
  const options = ['--no-walk=unsorted', '--ignore-missing', '--encoding=UTF-8', '--format=%H,%T,%P,%ct,%s'];
  const output = await runGit(git, ['rev-list', ...options, ...names, '--']);
  return [...output.matchAll(/^(\w+),(\w+),([\w ]*),(\d*),(.*)$/gm)].map(
    ([, id = '', tree = '', parents = '', time = '', subject = '']) => ({ id, tree, parents, time, subject }),
  );
}

/** The engine is the author, so no `user.name` is needed. */
export async function commitTree(
  git: Git,
  { tree, parent, message, time }: { tree: string; parent?: string; message: string; time?: string },
): Promise<string> {
  const variables: Record<string, string> = {};
  for (const role of ['AUTHOR', 'COMMITTER']) {
    variables[`GIT_${role}_NAME`] = 'farero';
    variables[`GIT_${role}_EMAIL`] = 'farero@localhost';
    if (time) variables[`GIT_${role}_DATE`] = `@${time} +0000`;
  }
  const args = ['commit-tree', '--no-gpg-sign', ...(parent ? ['-p', parent] : []), tree];
  const input = `${message.replaceAll('\0', '').trimEnd()}\n`;
  return gitValue(withVariables(git, variables), args, { input });
}
