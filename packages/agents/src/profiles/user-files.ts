import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { codeOf, FareroError, messageOf } from '@farero/base';
import { parse as parseLeniently, printParseErrorCode, type ParseError } from 'jsonc-parser';
import * as z from 'zod';
import type { Launch } from './profile.ts';

export function homeOf(env: Launch['env']): string {
  return env.HOME ?? homedir();
}

/** Reads one of the user's own agent settings files. A missing or empty one sets nothing. */
export async function readUserFile<Value>(
  file: string,
  parse: (text: string) => unknown,
  schema: z.ZodType<Value>,
): Promise<Value> {
  try {
    const text = (await readFile(file, 'utf8')).trim();
    return schema.parse(text === '' ? {} : parse(text));
  } catch (cause) {
    if (codeOf(cause) === 'ENOENT') return schema.parse({});
    // Keep only the start of the message: parsers go on to quote the file, which may hold a key.
    const [reason = ''] =
      cause instanceof z.ZodError ? [z.prettifyError(cause)] : messageOf(cause).split(/\n|, (\.{3})?"/);
    throw new FareroError('invalid', 'agent-settings', `${file} cannot be read: ${reason}`, {
      hint: 'Repair that file, or move it away.',
      cause,
    });
  }
}

/** JSON with comments and trailing commas. The library recovers from syntax errors, so they are thrown here. */
export function parseJsonc(text: string): unknown {
  const errors: ParseError[] = [];
  const value: unknown = parseLeniently(text, errors, { allowTrailingComma: true });
  const [first] = errors;
  if (first === undefined) return value;
  const line = text.slice(0, first.offset).split('\n').length;
  throw new SyntaxError(`${printParseErrorCode(first.error)} on line ${line}.`);
}
