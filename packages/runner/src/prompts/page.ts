/** At most `size` units of `text` from `offset`, never ending inside a character. */
export function pageOf(text: string, offset: number, size: number): { text: string; nextOffset?: number } {
  const end = (text.codePointAt(offset + size - 1) ?? 0) > 0xffff ? offset + size - 1 : offset + size;
  return { text: text.slice(offset, end), nextOffset: end < text.length ? end : undefined };
}
