import { pageWithin } from '@farero/base';

/** A page of the text that the pieces make, which is never held whole. */
export function pageOfPieces(
  pieces: Iterable<string>,
  offset: number,
  size: number,
  maxBytes = Infinity,
): { text: string; offset: number; length: number; nextOffset?: number } {
  // One more code unit is read at each end, to see whether a character lies across that end, and whether text remains.
  const [from, to] = [Math.max(0, offset - 1), offset + size + 1];
  let [window, length] = ['', 0];
  for (const piece of pieces) {
    window += piece.slice(Math.max(0, from - length), Math.max(0, to - length));
    length += piece.length;
  }
  const { text, offset: start } = pageWithin(window, offset - from, size, maxBytes);
  const end = from + start + text.length;
  return { text, offset: from + start, length, nextOffset: end < length ? end : undefined };
}
