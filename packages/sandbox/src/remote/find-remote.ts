import { FareroError, type ErrorCode } from '@farero/base';
import { askGit, gitLines, recordsOf, runGit, withoutFilters, type Git } from '../git/git.ts';
import type { Remote, Workspace } from '../workspace/workspace.ts';

const NETWORK_ADDRESS = /^((https?|ssh|git):\/\/|[\w.@-]+:(?!:|\/\/))/;
const FILES_NAMED = 3;

/** Where another machine can get the workspace exactly as it is here. Refused, with the fix, if there is no such place. */
export async function findRemote({ root, commit }: Workspace): Promise<Remote> {
  if (root === undefined || commit === undefined) {
    throw refusal(
      'no-repository',
      'Workers clone the workspace, and this folder has no commit.',
      'Start the run in a pushed git repository.',
    );
  }
  const git = { cwd: root, env: process.env };
  await refuseUncommitted(git);

  const holders = await runGit(git, [
    'for-each-ref',
    '--contains',
    commit,
    '--format=%(refname)',
    'refs/remotes',
  ]);
  const names = (await gitLines(git, ['remote'])).filter((name) => holders.includes(`refs/remotes/${name}/`));
  const name = names.includes('origin') ? 'origin' : names[0];
  if (name === undefined) {
    throw refusal(
      'not-pushed',
      `No remote is known to have commit ${commit.slice(0, 12)}.`,
      'Push it: git push -u origin HEAD',
    );
  }
  // Read without `insteadOf` rules, which are this user's own and often add a token.
  const written = (await askGit(git, ['config', `remote.${name}.url`])) ?? '';
  if (NETWORK_ADDRESS.test(written)) return { name, url: withoutLogin(written) };
  throw refusal(
    'remote-not-shared',
    `The remote ${name} is ${written}, which workers cannot reach.`,
    `Give it an https or ssh address: git remote set-url ${name} URL`,
  );
}

/** Unlike a message's `withoutSecrets`, it leaves an address that still works: its path, query and ssh user stay. */
export function withoutLogin(address: string): string {
  return address.replace(/^(https?:\/\/)[^/]*@/, '$1').replace(/^(ssh:\/\/[^:@/]+):[^/]*@/, '$1@');
}

async function refuseUncommitted(git: Git): Promise<void> {
  const status = [
    'status',
    '--porcelain',
    '-z',
    '--no-renames',
    '--untracked-files=normal',
    '--ignore-submodules=dirty',
  ];
  const files = recordsOf(await runGit(await withoutFilters(git), status)).map((record) => record.slice(3));
  if (files.length === 0) return;
  const named = files.slice(0, FILES_NAMED).join(', ') + (files.length > FILES_NAMED ? ' and more' : '');
  throw refusal(
    'uncommitted-changes',
    `Workers would not see the uncommitted changes to ${named}.`,
    'Commit and push them, or put them aside: git stash -u',
  );
}

function refusal(code: ErrorCode, message: string, hint: string): FareroError {
  return new FareroError('refused', code, message, { hint });
}
