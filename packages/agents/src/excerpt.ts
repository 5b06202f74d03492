import { headOf } from '@farero/base';

/** The start of a text or of a value's JSON, marked where it was cut. */
export function excerpt(value: unknown, length: number): string {
  const text = typeof value === 'string' ? value : JSON.stringify(value);
  // A slice would keep the whole text alive, so it is copied through bytes.
  return text.length > length ? Buffer.from(headOf(text, length)).toString() : text;
}
