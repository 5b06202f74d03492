// Every reply escapes control characters, so a text that comes back from the page is not the stored text.
import { groupBy, printable } from '@farero/base';

const ESCAPE = /\\u[0-9a-f]{4}/g;
const ESCAPE_OR_CONTROL = /\\u[0-9a-f]{4}|[\p{Cc}\p{Cf}]/gu;

/** The stored text that the page showed as `shown`, or else `shown` itself. */
export function restoreChoice(shown: string, stored: readonly string[]): string {
  return stored.find((text) => printable(text) === shown) ?? shown;
}

/**
 * Gives an edited text the control characters and line ends of the text that it began from. If that has both a
 * character and its escape spelt out, they are told apart by their order.
 */
export function restoreText(edited: string, stored = ''): string {
  if (edited === printable(stored)) return stored;
  const originals = groupBy(stored.replaceAll('\r\n', '\n').match(ESCAPE_OR_CONTROL) ?? [], printable);
  const counts = new Map<string, number>();
  const restored = edited.replace(ESCAPE, (escape) => {
    const [forms = [], count = 0] = [originals.get(escape), counts.get(escape)];
    counts.set(escape, count + 1);
    return forms[count] ?? forms.at(-1) ?? escape;
  });
  return stored.includes('\r\n') ? restored.replaceAll('\n', '\r\n') : restored;
}
