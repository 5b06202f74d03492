import { FareroError, hasCode, headOf } from '@farero/base';
import { readPullRequest, type FoundPullRequest } from '@farero/github';
import { CommitFetcher } from '@farero/sandbox';
import type { Plan } from '@farero/workflows';
import type { PlanOptions } from './plan-options.ts';

const MAX_TITLE_CHARS = 300;
const MAX_BODY_CHARS = 10_000;

type Refs = Pick<PlanOptions, 'base' | 'projectRef'>;
type Warn = (text: string) => void;

/** Brings a pull request's commits into the repository. Its own base fills in for each ref that is not `given`. */
export async function resolvePullRequest(
  folder: string,
  reference: string | number,
  given: Refs,
  warn: Warn,
): Promise<Refs & Pick<Plan, 'pullRequest'> & { head: string; isOwnBase: boolean }> {
  const fetcher = CommitFetcher.around(folder);
  if (fetcher === undefined) throw notItsClone(`--pr needs git, and ${folder} is not in a repository.`);
  const found = await readPullRequest(reference, { cwd: folder, env: process.env });
  const { pullRequest, remote = found.cloneUrl } = found;

  // `--base` alone may name a commit of the pull request, whose settings must not apply.
  const needsBase = given.base === undefined || given.projectRef === undefined;
  const { head, tip } = await findTips(fetcher, found, needsBase, warn);
  await fetcher.fetch(remote, tip === undefined ? [head] : [head, tip]);
  if (found.remote === undefined && !(await fetcher.isRelated(head)))
    throw notItsClone(`${pullRequest.url} shares no history with the repository in ${folder}.`);

  const own = tip && (await findOwnBase(fetcher, found, head, tip));
  const { base = own, projectRef = own } = given;
  const compared = base && (await fetcher.resolve(base));
  if (compared) await fetcher.deepen(remote, head, compared);
  const [title, body] = [
    headOf(pullRequest.title, MAX_TITLE_CHARS),
    headOf(pullRequest.body, MAX_BODY_CHARS),
  ];
  return {
    head,
    base,
    projectRef,
    isOwnBase: given.base === undefined,
    pullRequest: { ...pullRequest, title, body },
  };
}

/** The head, and with `needsBase` the tip of the base branch. The API's commit of that branch can be far behind. */
async function findTips(
  fetcher: CommitFetcher,
  found: FoundPullRequest,
  needsBase: boolean,
  warn: Warn,
): Promise<{ head: string; tip?: string }> {
  const { pullRequest, head, base, remote = found.cloneUrl } = found;
  const hasHead = await fetcher.has(head.sha);
  if (hasHead && !needsBase) return { head: head.sha };
  const [headRef, baseRef] = [`refs/pull/${pullRequest.number}/head`, `refs/heads/${base.ref}`];
  try {
    const tips = await fetcher.readTips(remote, [headRef, baseRef]);
    const now = hasHead ? head.sha : (tips.get(headRef) ?? head.sha);
    if (now !== head.sha)
      warn(`The head of ${pullRequest.url} has just moved. The run takes ${now.slice(0, 12)}.`);
    // The base branch of a closed pull request may have been deleted.
    return { head: now, tip: needsBase ? (tips.get(baseRef) ?? base.sha) : undefined };
  } catch (error) {
    const tip = hasHead && hasCode(error, 'fetch-failed') ? await findLocalTip(fetcher, found) : undefined;
    if (tip === undefined) throw error;
    warn(`Git cannot reach ${remote}, so ${base.ref} is taken as this clone has it, at ${tip.slice(0, 12)}.`);
    return { head: head.sha, tip };
  }
}

/** For a CI checkout that has the commits and no credentials: the later of its copy of the branch and the API's commit. */
async function findLocalTip(
  fetcher: CommitFetcher,
  { remote, base }: FoundPullRequest,
): Promise<string | undefined> {
  const tracked = remote && (await fetcher.resolve(`refs/remotes/${remote}/${base.ref}`));
  return tracked && (await fetcher.contains(tracked, base.sha)) ? tracked : fetcher.resolve(base.sha);
}

/** A branch that has merged the pull request has its change and its settings, so it is taken as it was before. */
async function findOwnBase(
  fetcher: CommitFetcher,
  found: FoundPullRequest,
  head: string,
  tip: string,
): Promise<string> {
  const { state, base, remote = found.cloneUrl } = found;
  await fetcher.deepen(remote, head, tip);
  if (state !== 'merged' && !(await fetcher.contains(tip, head))) return tip;
  const start = await fetcher.findStart(head, tip);
  if (start !== undefined && start !== head) return start;
  // A fast-forward leaves no trace in the history.
  await fetcher.fetch(remote, [base.sha]);
  return base.sha;
}

function notItsClone(message: string): FareroError {
  return new FareroError('refused', 'no-repository', message, {
    hint: "Run the command in a clone of the pull request's repository, or of a fork.",
  });
}
