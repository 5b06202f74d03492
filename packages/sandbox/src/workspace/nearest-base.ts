import { gitLines, runGit, tryGit, type Git } from '../git/git.ts';
import type { Candidate, Head } from './base-candidates.ts';
import { readBranchLog } from './branch-log.ts';

export interface NearestBase extends Candidate {
  mergeBase: string;
}

/** The first of the candidates whose merge base is nearest to `head`. Absent if none shares history with it. */
export async function findNearest(
  git: Git,
  head: string,
  candidates: Candidate[],
): Promise<NearestBase | undefined> {
  const tips = tipsOf(candidates);
  const mergeBase = await nearestShared(git, head, tips);
  if (mergeBase === undefined) return undefined;
  for (const tip of tips) {
    // Some tip contains the merge base, so the last needs no check.
    if (tip !== tips.at(-1) && !(await contains(git, tip, mergeBase))) continue;
    return candidates.filter(({ commit }) => commit === tip).map((found) => ({ ...found, mergeBase }))[0];
  }
  return undefined;
}

/**
 * As `findNearest`, for a HEAD that is not on a default branch. A candidate that has merged HEAD would show no change,
 * so it counts as it was before the merge. One that HEAD was only cut from counts as it is.
 */
export async function findNearestToFeature(
  git: Git,
  head: Head,
  candidates: Candidate[],
): Promise<NearestBase | undefined> {
  const nearest = await findNearest(git, head.commit, candidates);
  if (nearest?.mergeBase !== head.commit) return nearest;

  const work = await readBranchLog(git, head.branch);
  // A fast-forward leaves no trace in the history, so only the reflog tells it from a new branch.
  const start = work.commits.includes(head.commit) ? (work.start ?? head.commit) : head.commit;
  if (start === head.commit && tipsOf(candidates).includes(head.commit)) return nearest;

  const rewind = async (tip: string): Promise<[string, string]> => {
    if (!(await contains(git, tip, head.commit))) return [tip, tip];
    const fork = await lastOnMainLine(git, tip, head.commit);
    return [tip, fork === head.commit ? start : fork];
  };
  const before = new Map(await Promise.all(tipsOf(candidates).map(rewind)));
  const rewound = candidates.map((candidate): Candidate => {
    const commit = before.get(candidate.commit) ?? candidate.commit;
    const isMerged = commit !== candidate.commit && commit !== head.commit;
    return { ...candidate, commit, reason: isMerged ? 'before-merge' : candidate.reason };
  });
  return (await findNearest(git, head.commit, rewound)) ?? nearest;
}

function tipsOf(candidates: Candidate[]): string[] {
  return [...new Set(candidates.map(({ commit }) => commit))];
}

/** The nearest commit that `head` shares with any tip. The walk ends with the branch's own commits. */
async function nearestShared(git: Git, head: string, tips: string[]): Promise<string | undefined> {
  if (tips.length === 0) return undefined;
  if (tips.includes(head)) return head;
  const walked = await gitLines(git, ['rev-list', '--boundary', head, '--not', ...tips, '--']);
  if (walked.length === 0) return head;
  const boundary = walked.filter((line) => line.startsWith('-')).map((line) => line.slice(1));
  // A branch that has merged others meets them at several commits.
  const latest =
    boundary.length > 1 ? await gitLines(git, ['merge-base', '--independent', ...boundary]) : boundary;
  if (latest.length <= 1) return latest[0];
  const distances = await Promise.all(
    latest.map(async (commit) =>
      Number(await runGit(git, ['rev-list', '--count', head, `^${commit}`, '--'])),
    ),
  );
  return latest[distances.indexOf(Math.min(...distances))];
}

export async function contains(git: Git, tip: string, commit: string): Promise<boolean> {
  return tip === commit || (await tryGit(git, ['merge-base', '--is-ancestor', commit, tip])).code === 0;
}

/** Going back from `tip` by first parents, the first commit that `head` has too. */
export async function lastOnMainLine(git: Git, tip: string, head: string): Promise<string> {
  const newer = await gitLines(git, ['rev-list', '--first-parent', '--parents', tip, `^${head}`, '--']);
  return newer.at(-1)?.split(' ')[1] ?? head;
}
