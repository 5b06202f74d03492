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

/** Like `slice`, but it leaves no half of a character, for which a model's vendor refuses the whole request. */
export function headOf(text: string, size: number): string {
  return text.slice(0, startOfCharacter(text, size));
}

/** As `headOf`, from the end. */
export function tailOf(text: string, size: number): string {
  const cut = Math.max(0, text.length - size);
  return text.slice(startOfCharacter(text, cut) === cut ? cut : cut + 1);
}

function startOfCharacter(text: string, index: number): number {
  return (text.codePointAt(index - 1) ?? 0) > 0xffff ? index - 1 : index;
}
