import { headOf } from './page.ts';
import { spell } from './printable.ts';

const MAX_QUOTE_LENGTH = 80;

/** One problem in a file, placed as closely as it is known. */
export interface Diagnostic {
  severity: 'error' | 'warning';
  /** Stable, in kebab case. */
  code: string;
  file: string;
  /** Counted from 1. */
  line?: number;
  /** A JSON Pointer to the value at fault. */
  pointer?: string;
  message: string;
  /** The next step, as a person would take it. */
  fix?: string;
}

/** The result of reading something that could not be accepted. It has at least one diagnostic. */
export interface Rejected {
  ok: false;
  diagnostics: Diagnostic[];
}

/** One line in the form that editors link: `FILE:LINE: SEVERITY: MESSAGE FIX [CODE]`. */
export function formatDiagnostic({ severity, code, file, line, message, fix }: Diagnostic): string {
  const place = line === undefined ? file : `${file}:${line}`;
  const advice = fix === undefined ? message : `${message} ${fix}`;
  // File names and keys are untrusted, so their control characters must not reach the terminal.
  return `${place}: ${severity}: ${advice} [${code}]`.replace(/\p{Cc}/gu, spell);
}

/** A value as a message shows it: as JSON, and cut short if it is long. */
export function quote(value: unknown): string {
  if (Array.isArray(value)) return 'a list';
  if (typeof value === 'object' && value !== null) return 'an object';
  return typeof value === 'string' ? JSON.stringify(shorten(value)) : String(value);
}

export function shorten(text: string): string {
  return headOf(text, MAX_QUOTE_LENGTH);
}
