import type { BaseReason } from '@farero/base';
import { gitLines, type Git } from '../git/git.ts';
import { findBase, type Base } from './base.ts';
import { holdsWork, readBranchLog } from './branch-log.ts';
import { USUAL_REMOTES, type KnownRemote } from './remotes.ts';

const MAIN_NAMES = ['main', 'master', 'trunk'];
const DEFAULT_NAMES = [...MAIN_NAMES, 'develop', 'dev'];
/** Where GitHub's checkout action keeps the merge commit of a pull request. */
const PULL_MERGES = 'refs/remotes/pull/*/merge';

export interface Head {
  commit: string;
  /** Absent when HEAD is detached. */
  branch?: string;
}

export interface Candidate extends Base {
  reason: BaseReason;
  remote?: string;
}

export interface Candidates {
  /** On a tie, the earlier one wins. */
  candidates: Candidate[];
  /** The branch of HEAD, if it is a default branch. */
  current?: Candidate;
}

interface Ref extends Base {
  ref: string;
  /** Each is a full ref, or empty: what it points at, what it tracks, and where it is pushed. */
  target: string;
  tracks: string;
  pushesTo: string;
}

export async function findCandidates(git: Git, head: Head, remotes: KnownRemote[]): Promise<Candidates> {
  const { branch } = head;
  const remoteNames = [...new Set([...USUAL_REMOTES, ...remotes.map(({ name }) => name)])];
  const places = [...remoteNames, undefined];
  const everywhere = (names: string[]): string[] =>
    places.flatMap((remote) => names.map((name) => refOf(remote, name)));

  const ownRef = branch === undefined ? undefined : refOf(undefined, branch);
  const asked = [...everywhere([...DEFAULT_NAMES, 'HEAD']), ownRef ?? PULL_MERGES];
  const refs = await readRefs(git, asked);
  const own = refs.find(({ ref }) => ref === ownRef);
  const defaults = defaultsOf(head, remoteNames, remotes, refs);
  const names = [...new Set([...DEFAULT_NAMES, ...defaults.values()])];
  const isOnDefault = branch !== undefined && names.includes(branch);

  const ownCopies = branch === undefined ? [] : everywhere([branch]);
  const tracked = own?.tracks && !ownCopies.includes(own.tracks) ? own.tracks : undefined;
  const more = [...everywhere(names), ...(tracked ? [tracked] : [])].filter((ref) => !asked.includes(ref));
  if (more.length > 0) refs.push(...(await readRefs(git, more)));

  const listed = (ref: string | undefined, reason: BaseReason, remote?: string): (Candidate & Ref)[] =>
    refs.filter((other) => other.ref === ref).map((found) => ({ ...found, reason, remote }));
  // `develop` is merged into `main`, and an old local `master` is left over: neither is a base for `main`.
  const isOnMain = branch !== undefined && MAIN_NAMES.includes(branch);
  const named = places.flatMap((remote) => {
    const first = remote === undefined ? undefined : defaults.get(remote);
    const others = isOnMain ? (remote === undefined ? [] : MAIN_NAMES) : names;
    return [...new Set([...(first === undefined ? [] : [first]), ...others])].flatMap((name) =>
      listed(refOf(remote, name), name === branch ? 'remote-copy' : 'default-branch', remote),
    );
  });
  const rankOf = ({ ref, reason }: Candidate & Ref): number =>
    ref === own?.tracks ? 0 : reason === 'remote-copy' ? 1 : 2;
  const defaultBranches = named
    .filter(({ ref }) => ref !== ownRef && (isOnDefault || ref !== own?.pushesTo || ref === tracked))
    .sort((a, b) => rankOf(a) - rankOf(b));

  const trackedRemote = remoteNames.findLast((remote) => tracked?.startsWith(refOf(remote, '')));
  const [parent] = named.some(({ ref }) => ref === tracked)
    ? []
    : listed(tracked, 'tracked-branch', trackedRemote);
  const isStacked = parent !== undefined && !(await isOwnCopy(git, parent, own, branch));
  return {
    candidates: [...(isStacked ? [parent] : []), ...defaultBranches, ...(await pullTarget(git, head, refs))],
    current: isOnDefault ? listed(ownRef, 'current-branch')[0] : undefined,
  };
}

function refOf(remote: string | undefined, branch: string): string {
  return remote === undefined ? `refs/heads/${branch}` : `refs/remotes/${remote}/${branch}`;
}

async function readRefs(git: Git, patterns: string[]): Promise<Ref[]> {
  const format = '%(refname) %(objectname) %(refname:short) %(symref) %(upstream) %(push)';
  const lines = await gitLines(git, ['for-each-ref', `--format=${format}`, ...patterns]);
  return lines.map((line) => {
    const [ref = '', commit = '', short = '', target = '', tracks = '', pushesTo = ''] = line.split(' ');
    // In an agent's git command, a leading dash would make the name an option.
    return { ref, commit, name: short.startsWith('-') ? ref : short, target, tracks, pushesTo };
  });
}

/** Each remote's default branch, by its HEAD. One that may just be the cloned feature branch is left out. */
function defaultsOf(head: Head, names: string[], remotes: KnownRemote[], refs: Ref[]): Map<string, string> {
  const find = (remote: string | undefined, name: string): Ref | undefined =>
    refs.find(({ ref }) => ref === refOf(remote, name));
  const isTrusted = ({ name, kind, fetchesAll }: KnownRemote): boolean =>
    kind === 'service' ||
    (kind === 'bare' && fetchesAll && !DEFAULT_NAMES.some((usual) => find(name, usual)));
  const tracks = head.branch === undefined ? undefined : find(undefined, head.branch)?.tracks;
  const defaults = new Map<string, string>();
  for (const remote of names) {
    const [pointer, prefix] = [find(remote, 'HEAD'), refOf(remote, '')];
    if (!pointer?.target.startsWith(prefix)) continue;
    const name = pointer.target.slice(prefix.length);
    const mayBeOwn =
      head.branch === undefined
        ? pointer.commit === head.commit
        : name === head.branch || pointer.target === tracks;
    if (!mayBeOwn || remotes.some((known) => known.name === remote && isTrusted(known)))
      defaults.set(remote, name);
  }
  return defaults;
}

/**
 * Whether the tracked branch is this branch's own remote copy, after `push -u` or a rename, and not one that it is
 * stacked on. Only the reflog tells these apart.
 */
async function isOwnCopy(git: Git, tracked: Candidate & Ref, own?: Ref, branch?: string): Promise<boolean> {
  if (tracked.ref.startsWith(refOf(undefined, ''))) return false;
  if (tracked.ref === own?.pushesTo) return true;
  const work = await readBranchLog(git, branch);
  const isRenamed = work.formerNames.some((name) => tracked.ref === refOf(tracked.remote, name));
  return isRenamed || holdsWork(git, tracked.commit, work);
}

/** The first parent of a pull request's merge commit is the tip of its target, whatever that is called. */
async function pullTarget(git: Git, head: Head, refs: Ref[]): Promise<Candidate[]> {
  const isPullMerge = refs.some(
    ({ ref, commit }) => commit === head.commit && /^refs\/remotes\/pull\/\d+\/merge$/.test(ref),
  );
  const parent = isPullMerge ? await findBase(git, `${head.commit}^1`) : undefined;
  return parent ? [{ name: parent.commit, commit: parent.commit, reason: 'pull-request' }] : [];
}
