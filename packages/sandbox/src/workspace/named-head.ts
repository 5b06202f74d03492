// A run may be about a commit that the person names, in place of their checkout's files.
import { relative } from 'node:path';
import { FareroError, shellWord } from '@farero/base';
import { askGit, type Git } from '../git/git.ts';
import type { Head } from './base-candidates.ts';
import { findBase } from './base.ts';

/** The commit that `ref` names, with its branch if `ref` is a local one. `path` is the working folder. */
export async function resolveHead(git: Git, ref: string, path: string): Promise<Head> {
  const { commit } = (await findBase(git, ref)) ?? {};
  if (commit === undefined) throw unknownHead(ref, `it names no commit in ${git.cwd}`);
  const folder = relative(git.cwd, path);
  const [fullName, type] = await Promise.all([
    askGit(git, ['rev-parse', '--quiet', '--verify', '--symbolic-full-name', ref]),
    askGit(git, ['cat-file', '-t', `${commit}:${folder}`]),
  ]);
  if (type !== 'tree') {
    throw new FareroError(
      'refused',
      'no-workspace',
      `Commit ${commit.slice(0, 12)} has no folder ${folder}.`,
      {
        hint: `Start in a folder that it has, such as the top: farero -C ${shellWord(git.cwd)} ...`,
      },
    );
  }
  return { commit, branch: /^refs\/heads\/(.+)$/.exec(fullName ?? '')?.[1] };
}

export function unknownHead(ref: string, reason: string): FareroError {
  return new FareroError('usage', 'unknown-ref', `Cannot work on ${JSON.stringify(ref)}: ${reason}.`, {
    hint: 'Give --head a branch, tag or commit of the repository, and fetch it first if need be.',
  });
}
