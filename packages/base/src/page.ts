export interface Page {
  text: string;
  /** Where it begins, in UTF-16 code units. */
  offset: number;
  /** Present while text remains. */
  nextOffset?: number;
}

/** At most `size` units of `text`, which neither begin nor end inside a character. */
export function pageOf(text: string, offset: number, size: number): Page {
  const start = startOfCharacter(text, offset);
  const end = startOfCharacter(text, start + size);
  return { text: text.slice(start, end), offset: start, ...(end < text.length && { nextOffset: end }) };
}

function startOfCharacter(text: string, index: number): number {
  return (text.codePointAt(index - 1) ?? 0) > 0xffff ? index - 1 : index;
}
