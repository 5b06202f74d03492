import { distance } from 'fastest-levenshtein';

const MAX_NAME_LENGTH = 200;
const NAMES_LISTED = 12;

/** The candidate that `word` is most likely a typo of, if any is close. */
export function nearest(word: string, candidates: Iterable<string>): string | undefined {
  if (word.length > MAX_NAME_LENGTH) return undefined;
  let best: string | undefined;
  let shortest = Math.max(2, Math.floor(word.length / 3)) + 1;
  for (const candidate of candidates) {
    const edits = distance(word.toLowerCase(), candidate.toLowerCase());
    if (edits < shortest) [best, shortest] = [candidate, edits];
  }
  return best;
}

/** A hint for an unknown name: the nearest one, else the choices, else `whenNone`. */
export function suggest(word: string, candidates: readonly string[], whenNone: string): string {
  const match = nearest(word, candidates);
  if (match !== undefined) return `Did you mean ${match}?`;
  if (candidates.length === 0) return whenNone;
  const more = candidates.length > NAMES_LISTED ? ', …' : '';
  return `Choose from: ${candidates.slice(0, NAMES_LISTED).join(', ')}${more}.`;
}
