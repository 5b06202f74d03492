import { isUtf8 } from 'node:buffer';
import type { Rejected } from './diagnostic.ts';

/** A file's bytes as text, without the byte-order mark. Only UTF-8 is accepted. */
export function decodeText(bytes: Uint8Array, file: string): { ok: true; text: string } | Rejected {
  // No text holds a zero byte, and UTF-16 would otherwise pass as UTF-8 when it has no mark.
  if (isUtf8(bytes) && !bytes.includes(0)) return { ok: true, text: new TextDecoder().decode(bytes) };
  const message =
    'The file is not UTF-8 text. It may be UTF-16, be in a legacy code page, or hold a zero byte.';
  return {
    ok: false,
    diagnostics: [{ severity: 'error', code: 'not-utf8', file, message, fix: 'Save it as UTF-8.' }],
  };
}

/** Counts Unicode characters, as JSON Schema does. `length` would count an emoji twice. */
export function countCharacters(text: string): number {
  return text.replace(/[\u{10000}-\u{10ffff}]/gu, '.').length;
}
