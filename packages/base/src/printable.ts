import { indentedJson } from './indented-json.ts';

/** Control characters but for tab and line feed, and the marks that make a terminal reorder text. */
const UNPRINTABLE = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu;

/** Escapes control characters and does not drop them, so that a person who approves a text sees all of it. */
export function printable(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(UNPRINTABLE, spell);
}

export function printableLine(text: string): string {
  return printable(text).replace(/[\t\n\u2028\u2029]+/g, ' ');
}

/** `JSON.stringify` escapes the controls below space, and leaves the others. */
export function printableJson(value: unknown, indent: boolean): string {
  return (indent ? indentedJson(value) : JSON.stringify(value)).replace(UNPRINTABLE, spell);
}

export function spell(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}
