import { pageOf, type Page } from './page.ts';

/**
 * The size of a tool's result, as JSON in UTF-8, that every known agent passes to its model uncut. Codex cuts first,
 * at about 40,000 bytes. The rest is left for what an agent puts around a result.
 */
export const MAX_RESULT_BYTES = 36_000;

export function jsonBytes(value: unknown): number {
  return Buffer.byteLength(JSON.stringify(value));
}

/** As `pageOf`, but shorter if its text would take more than `maxBytes` as a JSON string. */
export function pageWithin(text: string, offset: number, size: number, maxBytes: number): Page {
  let [fits, tooLong] = [0, size + 1];
  for (let tried = size; tried > fits; tried = Math.floor((fits + tooLong) / 2)) {
    if (jsonBytes(pageOf(text, offset, tried).text) <= maxBytes) fits = tried;
    else tooLong = tried;
  }
  return pageOf(text, offset, fits);
}

/** The bytes that are left for a page's text in a result that also holds `fields` and the page's position. */
export function roomBeside(fields: object): number {
  const POSITION_BYTES = 100;
  return MAX_RESULT_BYTES - jsonBytes(fields) - POSITION_BYTES;
}

/** The first items that fit in `maxBytes` as a JSON list. At least one, so that paging always moves on. */
export function itemsWithin<Item>(items: Iterable<Item>, maxBytes: number): Item[] {
  const taken: Item[] = [];
  let bytes = 1;
  for (const item of items) {
    bytes += jsonBytes(item) + 1;
    if (bytes > maxBytes && taken.length > 0) break;
    taken.push(item);
  }
  return taken;
}

/** The most JSON values in one tool call. Each costs time to parse, mask and store, and 32 MiB could hold sixteen million. */
export const MAX_REQUEST_VALUES = 200_000;
