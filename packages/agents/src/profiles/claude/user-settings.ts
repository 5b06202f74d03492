import path from 'node:path';
import * as z from 'zod';
import { bypassProxy } from '../../proxy.ts';
import type { Launch } from '../profile.ts';
import { homeOf, readUserFile } from '../user-files.ts';
import { VARIABLES } from './variables.ts';

const command = z.string().optional();

/** The settings needed to reach a model. Parsing drops permissions, hooks, plugins and model choices. */
const settingsFile = z.object({
  env: z.record(z.string(), z.coerce.string()).default({}),
  apiKeyHelper: command,
  proxyAuthHelper: command,
  awsAuthRefresh: command,
  awsCredentialExport: command,
  gcpAuthRefresh: command,
  modelOverrides: z.record(z.string(), z.string()).optional(),
});

/** A Console login stores `primaryApiKey`. `oauthAccount` means that the keychain has a login. */
const accountFile = z.object({ primaryApiKey: z.string().nullish(), oauthAccount: z.unknown().optional() });

const NETWORK = /^((https?|no)_proxy|NODE_EXTRA_CA_CERTS)$/i;

export interface UserSettings {
  folder: string;
  /** The given variables, overridden by those of the settings file as in Claude itself. */
  env: Record<string, string>;
  connection: Omit<z.infer<typeof settingsFile>, 'env'>;
  account: z.infer<typeof accountFile>;
}

export async function readUserSettings(given: Launch['env']): Promise<UserSettings> {
  const home = homeOf(given);
  const folder = given.CLAUDE_CONFIG_DIR || path.join(home, '.claude');
  const [{ env, ...connection }, account] = await Promise.all([
    readUserFile(path.join(folder, 'settings.json'), JSON.parse, settingsFile),
    readUserFile(path.join(given.CLAUDE_CONFIG_DIR || home, '.claude.json'), JSON.parse, accountFile),
  ]);
  const kept = Object.entries(env).filter(([name]) => VARIABLES.includes(name) || NETWORK.test(name));
  const own = Object.fromEntries(kept);
  // The engine sets both `no_proxy` and `NO_PROXY`, and the list in the settings file must override both.
  const listed = own.no_proxy ?? own.NO_PROXY;
  const merged = { ...given, ...own, ...(listed !== undefined && { no_proxy: listed }) };
  return { folder, env: { ...merged, ...bypassProxy(merged) }, connection, account };
}
