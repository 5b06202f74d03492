import type { Masker } from '@farero/base';
import { keysOfServer, type McpServer } from '@farero/manifest';
import { readKey, type Engine } from '@farero/store';
import type { PinnedPackage } from '../revisions/pinned-package.ts';
import { serverMasker } from './mask-keys.ts';
import { explainMissingKey } from './withheld.ts';

export interface ServerKeys {
  values: Record<string, string>;
  /** For all that the server says. */
  masker: Masker;
  /** For each required key that has no value: its name, why, and the command that sets it. */
  missing: string[];
}

/** Reads the keys that a server asks for. They come from the key store alone, never from the environment. */
export async function readServerKeys(
  engine: Engine,
  pinned: PinnedPackage,
  server: McpServer,
  runMasker: Masker,
): Promise<ServerKeys> {
  const [found, missing] = [new Map<string, string>(), [] as string[]];
  for (const { name, required } of keysOfServer(server)) {
    const value = await readKey(engine, pinned.owner, name);
    if (value) found.set(name, value);
    else if (required) {
      const { cause, fix } = explainMissingKey(pinned, name);
      missing.push(`${name}, which ${cause} ${fix}`);
    }
  }
  return { values: Object.fromEntries(found), masker: serverMasker(runMasker, found), missing };
}
