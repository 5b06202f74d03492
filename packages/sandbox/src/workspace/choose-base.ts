import { join } from 'node:path';
import { gitFoldersOf } from '../git/git-folders.ts';
import { askGit, type Git } from '../git/git.ts';
import type { GitSetting } from '../git/settings.ts';
import { statsOf } from '../paths.ts';
import { findCandidates, type Candidate, type Head } from './base-candidates.ts';
import { findBase, unknownBase } from './base.ts';
import { warnOfShallowBase, explainMissingBase, type Checkout, type MissingBase } from './missing-base.ts';
import { findNearest, findNearestToFeature, type NearestBase } from './nearest-base.ts';
import { remotesOf } from './remotes.ts';
import type { Workspace } from './workspace.ts';

export type Comparison = Pick<Workspace, 'base' | 'baseReason' | 'mergeBase'>;

export interface BaseRequest {
  /** The ref to compare with. By default it is detected. */
  base?: string;
  /** The workspace of the run that this one repeats or follows up. Its base is kept if it still exists. */
  earlier?: Comparison;
}

export interface ChosenBase {
  comparison: Comparison;
  missingBase?: MissingBase;
  warnings: string[];
}

/** docs/reference/base.md has the rules. */
export async function chooseBase(
  git: Git,
  head: Partial<Head>,
  settings: GitSetting[],
  { base, earlier }: BaseRequest,
): Promise<ChosenBase> {
  const name = base ?? keptName(earlier);
  const found = name === undefined ? undefined : await findBase(git, name);
  if (base !== undefined && !found) throw unknownBase(base, `it does not name a commit in ${git.cwd}`);
  const isGiven = base !== undefined || earlier?.baseReason === 'given';
  const named: Candidate | undefined = found && { ...found, reason: isGiven ? 'given' : 'earlier-run' };

  const { commit, branch } = head;
  // Every file is new, so no base is missing.
  if (commit === undefined)
    return { comparison: comparisonOf(named), warnings: ['The repository has no commit yet.'] };

  const common = gitFoldersOf(git.cwd)?.common;
  const isShallow = common !== undefined && statsOf(join(common, 'shallow')) !== undefined;
  const checkout = { remotes: remotesOf(settings), isShallow };
  if (named) return measureNamed(git, { commit, branch }, checkout, named);
  const detected = await detect(git, { commit, branch }, checkout);
  if (name === undefined) return detected;
  const gone = `The earlier run compared with ${name}, which is gone, so the base is detected again.`;
  return { ...detected, warnings: [gone, ...detected.warnings] };
}

/** A detected base with no merge base was only a guess, and a fetch may have brought a better one since. */
function keptName({ base, baseReason = 'given', mergeBase }: Comparison = {}): string | undefined {
  return mergeBase !== undefined || baseReason === 'given' ? base : undefined;
}

async function measureNamed(git: Git, head: Head, checkout: Checkout, named: Candidate): Promise<ChosenBase> {
  // A given base is taken as it is. A kept one may have merged the branch since the earlier run.
  const isTakenAsIs = named.reason === 'given' || (await findCandidates(git, head, checkout.remotes)).current;
  const nearest = isTakenAsIs
    ? await findNearest(git, head.commit, [named])
    : await findNearestToFeature(git, head, [named]);
  return nearest ? { comparison: comparisonOf(nearest), warnings: [] } : missing(checkout, named);
}

async function detect(git: Git, head: Head, checkout: Checkout): Promise<ChosenBase> {
  const { candidates, current } = await findCandidates(git, head, checkout.remotes);
  const nearest = current
    ? ((await findNearest(git, head.commit, candidates)) ?? { ...current, mergeBase: head.commit })
    : await findNearestToFeature(git, head, candidates);
  if (nearest === undefined) return missing(checkout, candidates[0]);

  const isInDoubt = checkout.isShallow && current === undefined && nearest.mergeBase !== head.commit;
  const others = isInDoubt ? candidates.filter(({ commit }) => commit !== nearest.commit) : [];
  const shared = await Promise.all(
    others.map(({ commit }) => askGit(git, ['merge-base', head.commit, commit])),
  );
  const unrelated = others[shared.indexOf(undefined)];
  return {
    comparison: comparisonOf(nearest),
    warnings: unrelated ? [warnOfShallowBase(checkout, nearest, unrelated)] : [],
  };
}

/** The unrelated base is still named, since the ignore rules at its tip decide which untracked files reviewers get. */
function missing(checkout: Checkout, unrelated: Candidate | undefined): ChosenBase {
  return {
    comparison: comparisonOf(unrelated),
    missingBase: explainMissingBase(checkout, unrelated),
    warnings: [],
  };
}

function comparisonOf(chosen: (Candidate & Partial<NearestBase>) | undefined): Comparison {
  if (chosen === undefined) return {};
  const { name, reason, mergeBase } = chosen;
  return { base: name, baseReason: reason, ...(mergeBase && { mergeBase }) };
}
