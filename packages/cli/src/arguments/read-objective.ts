import { createReadStream } from 'node:fs';
import { decodeText, FareroError, messageOf } from '@farero/base';
import { getStreamAsBuffer, MaxBufferError } from 'get-stream';

const MAX_MEBIBYTES = 16;

/** Reads a file, or stdin for `-`. It stops at the limit, so an endless pipe is refused too. */
export async function readObjective(file: string): Promise<string> {
  const name = file === '-' ? 'stdin' : file;
  const decoded = decodeText(await readBytes(file, name), name);
  if (decoded.ok) return decoded.text;
  throw new FareroError('refused', 'not-utf8', `The objective in ${name} is not UTF-8 text.`, {
    hint: 'Save it as UTF-8.',
  });
}

async function readBytes(file: string, name: string): Promise<Buffer> {
  try {
    const stream = file === '-' ? process.stdin : createReadStream(file);
    return await getStreamAsBuffer(stream, { maxBuffer: MAX_MEBIBYTES * 1024 * 1024 });
  } catch (cause) {
    if (cause instanceof MaxBufferError) {
      const message = `The objective in ${name} is over the limit of ${MAX_MEBIBYTES} MiB.`;
      const hint = 'Put the material in the workspace, and name its files in the objective.';
      throw new FareroError('refused', 'objective-too-large', message, { hint });
    }
    throw new FareroError('usage', 'unreadable-objective', `Cannot read ${name}: ${messageOf(cause)}`, {
      hint: 'Give --objective-file a text file, or - for stdin.',
      cause,
    });
  }
}
