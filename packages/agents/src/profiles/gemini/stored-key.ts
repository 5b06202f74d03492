import { createDecipheriv, scrypt } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { hostname, userInfo } from 'node:os';
import { promisify } from 'node:util';
import { codeOf, FareroError } from '@farero/base';
import * as z from 'zod';
import { readKeychain } from '../../keys/keychain.ts';
import type { Launch } from '../profile.ts';

const [SERVICE, ACCOUNT] = ['gemini-cli-api-key', 'default-api-key'];

const entries = z.record(z.string(), z.record(z.string(), z.string()));
const entry = z.object({ token: z.object({ accessToken: z.string() }) });

/** The key that was typed into Gemini. It is in the keychain, or else in `file`, beside the logins to MCP servers. */
export async function readStoredKey(file: string, env: Launch['env']): Promise<string | undefined> {
  try {
    const text = (await readKeychain(SERVICE, ACCOUNT, env)) ?? (await decrypt(file))[SERVICE]?.[ACCOUNT];
    return text && entry.parse(JSON.parse(text)).token.accessToken;
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined;
    // No cause, since a parser quotes its input.
    throw new FareroError('invalid', 'agent-settings', `Gemini's stored key in ${file} cannot be read.`, {
      hint: 'Run `gemini` and enter the key again, or export GEMINI_API_KEY.',
    });
  }
}

/** Gemini derives the file's key from the host name and the user name. */
async function decrypt(file: string): Promise<z.infer<typeof entries>> {
  const [iv = '', tag = '', data = ''] = (await readFile(file, 'utf8')).trim().split(':');
  const salt = `${hostname()}-${userInfo().username}-gemini-cli`;
  const key = (await promisify(scrypt)('gemini-cli-oauth', salt, 32)) as Buffer;
  const decipher = createDecipheriv('aes-256-gcm', key, Buffer.from(iv, 'hex'), { authTagLength: 16 });
  decipher.setAuthTag(Buffer.from(tag, 'hex'));
  return entries.parse(JSON.parse(decipher.update(data, 'hex', 'utf8') + decipher.final('utf8')));
}
