import { askGit, gitLines, type Git } from '../git/git.ts';

/** What a branch's reflog says was done on it, which the history alone cannot tell. */
export interface BranchLog {
  /** The commits that were made on the branch. */
  commits: string[];
  /** The commit that it was created at, or last rebased onto. */
  start?: string;
  formerNames: string[];
}

const MAKES_COMMIT = /^(commit|cherry-pick|revert|am)\b|: Merge made by /;
const RENAMED = /^Branch: renamed refs\/heads\/(\S+) to /;
const REBASED = /^[^:]*finish[^:]*: \S+ onto (\w+)$/;

export async function readBranchLog(git: Git, branch: string | undefined): Promise<BranchLog> {
  if (branch === undefined) return { commits: [], formerNames: [] };
  // Showing a signature would run a program that the repository's settings name.
  const flags = ['--walk-reflogs', '--no-show-signature', '--format=%H%x00%P%x00%gs'];
  const log = await askGit(git, ['log', ...flags, `refs/heads/${branch}`, '--']);
  const entries = (log?.split('\n') ?? []).map((line) => {
    const [commit = '', parents = '', action = ''] = line.split('\0');
    const onto = REBASED.exec(action)?.[1];
    const isMade = onto === undefined ? MAKES_COMMIT.test(action) : onto !== commit;
    return { commit, action, onto, isMade, before: isMade ? parents.split(' ')[0] || undefined : commit };
  });
  return {
    commits: entries.filter(({ isMade }) => isMade).map(({ commit }) => commit),
    start: entries.find(({ onto }) => onto)?.onto ?? entries.at(-1)?.before,
    formerNames: entries.flatMap(({ action }) => RENAMED.exec(action)?.[1] ?? []),
  };
}

/** Whether `tip` contains a commit that was made on the branch. */
export async function holdsWork(git: Git, tip: string, { commits }: BranchLog): Promise<boolean> {
  if (commits.length === 0) return false;
  const lacking = new Set(await gitLines(git, ['rev-list', '--stdin'], { lines: [`^${tip}`, ...commits] }));
  return commits.some((commit) => !lacking.has(commit));
}
