import { decodeText, FareroError } from '@farero/base';
import type { ChosenKey } from '@farero/plugins';
import { getStreamAsBuffer, MaxBufferError } from 'get-stream';
import type { Outcome } from '../outcome.ts';
import { line } from '../output/blocks.ts';
import { askSecret, canPrompt } from '../terminal/prompt.ts';
import { keyList, keyRequest, keySaved } from '../views/keys.ts';
import { withFarero } from './with-farero.ts';

/** Room for a byte-order mark and line ends, which are no part of the key. */
const SLACK_BYTES = 16;

/** A person may have typed the value where a name belongs. */
export function vet(name: string, key: string | undefined): Promise<Outcome> {
  return withFarero(async ({ plugins }) => ({ fields: await plugins.keys.describe(name, key) }));
}

export function set(name: string, key: string | undefined): Promise<Outcome> {
  return withFarero(async ({ plugins: { keys } }) => {
    const chosen = await keys.describe(name, key);
    const value = canPrompt() ? await askSecret(keyRequest(name, chosen)) : await readPiped(chosen);
    const status = await keys.set(name, chosen.key, value);
    return { fields: { name, ...status }, ...keySaved(name, status, value !== value.trim()) };
  });
}

export function unset(name: string, key: string | undefined): Promise<Outcome> {
  return withFarero(async ({ plugins }) => {
    const status = await plugins.keys.unset(name, key);
    return { fields: { name, ...status }, stdout: [line(`The key ${status.key} of ${name} is now unset.`)] };
  });
}

export function list(name: string): Promise<Outcome> {
  return withFarero(async ({ plugins }) => {
    const keys = await plugins.keys.list(name);
    return { fields: { name, keys }, ...keyList(name, keys) };
  });
}

async function readPiped({ key, maxBytes }: ChosenKey): Promise<string> {
  if (process.stdin.isTTY) {
    throw new FareroError('usage', 'cannot-prompt', `Cannot ask for ${key} without showing what is typed.`, {
      hint: 'Leave stderr on the terminal, or pipe the value in.',
    });
  }
  const hint = 'Give the key alone, as UTF-8 text. Nothing was changed.';
  const bytes = await getStreamAsBuffer(process.stdin, { maxBuffer: maxBytes + SLACK_BYTES }).catch(
    (error: unknown) => {
      if (!(error instanceof MaxBufferError)) throw error;
      // Without its cause, which holds what was read.
      const message = `The value for ${key} is over its limit of ${maxBytes} bytes.`;
      throw new FareroError('refused', 'key-too-large', message, { hint });
    },
  );
  const decoded = decodeText(bytes, 'stdin');
  if (decoded.ok) return decoded.text.replace(/[\r\n]+$/, '');
  throw new FareroError('refused', 'not-utf8', `The value for ${key} is not UTF-8 text.`, { hint });
}
