/** Stands where a text was cut. `Masker` looks beside it for what is left of a secret. */
export const CUT_MARK = '…';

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

/**
 * At most `size` units from the start of `text`, and a mark if there were more. It leaves no half of a character,
 * for which a model's vendor refuses the whole request.
 */
export function headOf(text: string, size: number): string {
  return text.length <= size ? text : text.slice(0, startOfCharacter(text, size)) + CUT_MARK;
}

/** As `headOf`, from the end. */
export function tailOf(text: string, size: number): string {
  if (text.length <= size) return text;
  const cut = text.length - size;
  return CUT_MARK + text.slice(startOfCharacter(text, cut) === cut ? cut : cut + 1);
}

function startOfCharacter(text: string, index: number): number {
  return (text.codePointAt(index - 1) ?? 0) > 0xffff ? index - 1 : index;
}
