/** The start of a text or of a value's JSON, marked where it was cut. */
export function excerpt(value: unknown, length: number): string {
  const text = typeof value === 'string' ? value : JSON.stringify(value);
  // A slice would keep the whole text alive, and a copy through bytes also mends a cut surrogate pair.
  return text.length > length ? `${Buffer.from(text.slice(0, length)).toString()}…` : text;
}
