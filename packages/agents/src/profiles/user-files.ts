import { readFile } from 'node:fs/promises';
import { codeOf, FareroError, messageOf } from '@farero/base';
import * as z from 'zod';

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
    // A parser goes on to quote the file, which may hold a key.
    const [reason = ''] =
      cause instanceof z.ZodError ? [z.prettifyError(cause)] : messageOf(cause).split(/\n|, (\.{3})?"/);
    throw new FareroError('invalid', 'agent-settings', `${file} cannot be read: ${reason}`, {
      hint: 'Repair that file, or move it away.',
      cause,
    });
  }
}
