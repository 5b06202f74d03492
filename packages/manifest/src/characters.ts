/** Counts Unicode characters, as JSON Schema does. `length` would count an emoji twice. */
export function countCharacters(text: string): number {
  return text.replace(/[\u{10000}-\u{10ffff}]/gu, '.').length;
}
