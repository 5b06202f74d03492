/** Why a run compares with its base. Plans store these codes. */
export type BaseReason =
  | 'given'
  | 'earlier-run'
  | 'default-branch'
  | 'tracked-branch'
  | 'remote-copy'
  | 'current-branch'
  | 'before-merge'
  | 'pull-request';

const WORDS: Record<BaseReason, string> = {
  given: 'given with --base',
  'earlier-run': 'kept from the earlier run',
  'default-branch': 'the nearest default branch',
  'tracked-branch': 'the branch that this one tracks',
  'remote-copy': 'the remote copy of this default branch',
  'current-branch': 'this default branch itself, for want of another',
  'before-merge': 'as it was before it merged this work',
  'pull-request': 'what the pull request merges into',
};

interface Comparison {
  commit?: string;
  head?: string;
  base?: string;
  /** Absent in the plans of earlier releases. */
  baseReason?: BaseReason;
  mergeBase?: string;
}

/** A workspace's base and the reason for it, in one line. */
export function describeBase({ commit, head, base, baseReason, mergeBase }: Comparison): string {
  if (base === undefined || commit === undefined) return 'none';
  if (mergeBase === undefined) return `none (HEAD shares no history with ${base})`;
  const empty = head === undefined ? 'only uncommitted work differs' : 'nothing differs';
  const extent = mergeBase === commit ? empty : `from ${mergeBase.slice(0, 12)}`;
  return `${base} (${baseReason === undefined ? '' : `${WORDS[baseReason]}; `}${extent})`;
}
