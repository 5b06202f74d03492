import {
  closeSync,
  ftruncateSync,
  openSync,
  readFileSync,
  readSync,
  renameSync,
  watch,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { realpath } from 'node:fs/promises';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import type { Access } from '../access.ts';
import type { Launch } from '../profile.ts';
import { writeSecretFile } from '../scratch-files.ts';
import { linkStateFile } from '../state-files.ts';
import { parseJsonc } from '../user-files.ts';
import { loginFile, logins, type Logins } from './user-config.ts';

const LINK = 'data/opencode/auth.json';
/** The agent can write its copy, and the engine reads no more of it than this. */
const MAX_COPY_BYTES = 1024 * 1024;

/** The only fields that are copied back to the user's file. */
const tokens = z.object({
  access: z.string().min(1),
  refresh: z.string().min(1),
  expires: z.int().nonnegative(),
});

/** Gives opencode the logins in `given`, which are some of the user's, with stand-ins for their keys. */
export async function shareLogins(given: Logins, launch: Launch): Promise<Access> {
  for (const login of Object.values(given)) maskTokens(login, launch);
  if (!launch.sandboxed) {
    // opencode renews a token by writing the file in place.
    await linkStateFile(launch.stateDir, LINK, loginFile(launch.env));
    return {};
  }
  const copy = await writeSecretFile(launch, LINK, JSON.stringify(given));
  if (!Object.values(given).some(({ type }) => type === 'oauth')) return { readable: [copy] };
  syncTokens(await realpath(loginFile(launch.env)), copy, structuredClone(given), launch);
  return { writable: [copy] };
}

/**
 * opencode has no command that only renews a login, so it renews inside the sandbox. A refresh token works only once,
 * so new tokens are copied at once to the user's file, and from there to other tasks' copies.
 */
function syncTokens(file: string, copy: string, agreed: Logins, launch: Launch): void {
  // Opened now: the agent could put a link in its place, and its folder goes when the agent exits.
  const descriptor = openSync(copy, 'r+');
  const buffer = Buffer.alloc(MAX_COPY_BYTES);
  const sync = (): void => {
    const inside = parse(buffer.toString('utf8', 0, readSync(descriptor, buffer, 0, buffer.length, 0)));
    const outside = parse(readFileSync(file, 'utf8'));
    for (const [id, login] of Object.entries(agreed)) {
      const [before, mine, theirs] = [login, inside[id], outside[id]].map(
        (one) => tokens.safeParse(one).data,
      );
      if (!before || !mine || !theirs) continue;
      if (!isDeepStrictEqual(theirs, before)) {
        agreed[id] = { ...outside[id] };
        ftruncateSync(descriptor);
        writeSync(descriptor, JSON.stringify(agreed), 0);
      } else if (!isDeepStrictEqual(mine, before)) {
        outside[id] = { ...outside[id], ...mine };
        // Not in place, since a full disk would then lose every login.
        const next = `${file}.${process.pid}`;
        writeFileSync(next, JSON.stringify(outside, undefined, 2), { mode: 0o600 });
        renameSync(next, file);
        agreed[id] = { ...login, ...mine };
      }
      maskTokens(agreed[id] ?? {}, launch);
    }
  };
  const trySync = (): void => {
    try {
      sync();
    } catch {
      // A file is half written. Its watcher fires again when the write ends.
    }
  };
  const watchers = [
    watch(copy, trySync),
    watch(path.dirname(file), (_, name) => name === path.basename(file) && trySync()),
  ].map((watcher) => watcher.on('error', trySync));
  // The user's file may have changed since it was read.
  trySync();
  launch.onExit(() => {
    for (const watcher of watchers) watcher.close();
    trySync();
    closeSync(descriptor);
  });
}

function parse(text: string): Logins {
  return logins.parse(parseJsonc(text));
}

function maskTokens(login: Logins[string], { secrets }: Launch): void {
  secrets.mask('OPENCODE_ACCESS_TOKEN', login.access);
  secrets.mask('OPENCODE_REFRESH_TOKEN', login.refresh);
}
