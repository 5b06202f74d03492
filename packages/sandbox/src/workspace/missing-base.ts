import { shellWord } from '@farero/base';
import type { Candidate } from './base-candidates.ts';
import type { KnownRemote } from './remotes.ts';

export interface MissingBase {
  message: string;
  /** Ends with the command that fetches a base, if one can. */
  hint: string;
}

export interface Checkout {
  remotes: KnownRemote[];
  isShallow: boolean;
}

/** A rerun and a follow-up get here too, and only a new run takes the flag. */
const NAME_ONE = 'Start a run with --base REF';

export function noBaseBecause(problem: string, hint: string): MissingBase {
  return { message: `There is no base to compare with: ${problem}.`, hint };
}

/** `unrelated` is the best candidate, if there is one and it shares no history with HEAD. */
export function explainMissingBase(checkout: Checkout, unrelated: Candidate | undefined): MissingBase {
  const problem = unrelated
    ? `HEAD shares no history with ${unrelated.name}${checkout.isShallow ? ' in this shallow clone' : ''}`
    : 'no default branch was found';
  const command = unrelated && !checkout.isShallow ? undefined : fetchCommand(checkout, unrelated);
  return noBaseBecause(problem, command ? `${NAME_ONE}, or fetch a base: ${command}` : `${NAME_ONE}.`);
}

/** For a shallow clone in which one candidate has a merge base, and `unrelated` might have a nearer one. */
export function warnOfShallowBase(checkout: Checkout, base: Candidate, unrelated: Candidate): string {
  const command = fetchCommand(checkout, unrelated);
  const doubt = `The base is ${base.name}, but this clone is too shallow to tell whether ${unrelated.name} is nearer.`;
  return `${doubt} ${NAME_ONE}${command ? `, or fetch the history: ${command}` : '.'}`;
}

function fetchCommand({ remotes, isShallow }: Checkout, wanted: Candidate | undefined): string | undefined {
  const remote = remotes.find(({ name }) => name === wanted?.remote) ?? remotes[0];
  if (remote === undefined) return undefined;
  const name = `${remote.name.startsWith('-') ? '-- ' : ''}${shellWord(remote.name)}`;
  // A single-branch clone fetches no other branch unless it is told to.
  const refspec = shellWord(`+refs/heads/*:refs/remotes/${remote.name}/*`);
  const fetch = `git fetch ${isShallow ? '--unshallow ' : ''}${name} ${refspec}`;
  // The default branch may have any name, and a fetch does not record which it is.
  return wanted || remote.kind === 'checkout' ? fetch : `${fetch} && git remote set-head --auto ${name}`;
}
