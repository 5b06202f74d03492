import { FareroError, pageWithin, roomBeside } from '@farero/base';

const PAGE_SIZES = { least: 1000, usual: 8000, most: 40_000 };

/** Where a page lies in its text, counted in UTF-16 code units. */
export interface Position {
  offset: number;
  /** Of the whole text. */
  length: number;
  /** Present while text remains. */
  nextOffset?: number;
}

export function pageSizeOf(requested = PAGE_SIZES.usual): number {
  const { least, most } = PAGE_SIZES;
  if (Number.isInteger(requested) && requested >= least && requested <= most) return requested;
  throw new FareroError('usage', 'invalid-page-size', `max_chars cannot be ${requested}.`, {
    hint: `Give a whole number from ${least} to ${most}.`,
  });
}

/** `beside` is the rest of the tool's result. The page is shortened so that both fit, down to the least page size. */
export function requestedPage(
  text: string,
  offset: number,
  size: number,
  beside: object = {},
): { text: string; position: Position } {
  const { length } = text;
  if (!Number.isInteger(offset) || offset < 0 || offset > length) {
    throw new FareroError('usage', 'invalid-offset', `offset cannot be ${offset}.`, {
      hint: `Give the last page's nextOffset, or a whole number from 0 to ${length}.`,
    });
  }
  const { text: page, ...position } = pageWithin(
    text,
    offset,
    size,
    Math.max(roomBeside(beside), PAGE_SIZES.least),
  );
  return { text: page, position: { ...position, length } };
}
