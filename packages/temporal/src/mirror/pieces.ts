import { hashText, type Text } from '@farero/store';
import type { Piece } from '../protocol.ts';

/** A character is at most 6 bytes of JSON, so a piece fits Temporal's 2 MiB payload. */
const PIECE_LENGTH = 200_000;

export function toPieces({ ref: { digest }, text }: Text): Piece[] {
  const count = Math.max(1, Math.ceil(text.length / PIECE_LENGTH));
  return Array.from({ length: count }, (_, index) => {
    return { digest, index, count, text: text.slice(index * PIECE_LENGTH, (index + 1) * PIECE_LENGTH) };
  });
}

/** Joins pieces into texts. Pieces may come interleaved, or twice. */
export class TextAssembler {
  readonly #partial = new Map<string, Map<number, string>>();

  get isIdle(): boolean {
    return this.#partial.size === 0;
  }

  /** Gives the text if this piece completes it. */
  add({ digest, index, count, text }: Piece): Text | undefined {
    const pieces = (this.#partial.get(digest) ?? new Map<number, string>()).set(index, text);
    this.#partial.set(digest, pieces);
    if (pieces.size < count) return undefined;
    this.#partial.delete(digest);
    return hashText(Array.from({ length: count }, (_, at) => pieces.get(at)).join(''));
  }
}
