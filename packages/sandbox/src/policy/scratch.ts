import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync } from 'node:fs';
import { mkdir, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Writable } from 'node:stream';
import { SYSTEM_PATH } from '@farero/base';
import { futurePathOf } from '../paths.ts';

/** Folders for one process. They go when this is closed, or when the engine dies, however it dies. */
export interface Scratch {
  /** The engine's own: the process sees only the parts that its confinement names. */
  folder: string;
  /** Adds a folder with a short path, since the path of a socket is limited to about 100 bytes. */
  addShortFolder(): Promise<string>;
  /** Call it once the process has ended. It never rejects. */
  close(): Promise<void>;
}

/**
 * Removes its arguments, and the folders named by its input, when that ends. Each is renamed first, which frees its
 * name for a resumed run at once. Go's caches and an overlay's work folder need the `chmod`, and a process that is
 * being killed may yet add a file.
 */
const REMOVER = `
trap '' HUP INT TERM
while IFS= read -r more; do set -- "$@" "$more"; done
for folder do
  mv "$folder" "$folder.$$" || continue
  rm -rf "$folder.$$" || for again in 1 2 3; do
    chmod -R u+rwX "$folder.$$"
    rm -rf "$folder.$$" && break
    sleep 1
  done
done`;

/** `folder` is emptied first, in case the machine went down while it was in use. */
export async function openScratch(folder: string): Promise<Scratch> {
  if (existsSync(folder)) await removeFolder(folder);
  // The remover learns of each folder before it is made, so that no kill can come between the two.
  const real = futurePathOf(folder);
  const { add, finish } = startRemover(real);
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  } catch (error) {
    await finish();
    throw error;
  }
  return {
    folder: real,
    async addShortFolder() {
      const short = join(await realpath(tmpdir()), `farero-${randomBytes(6).toString('base64url')}`);
      // The remover reads lines, and must never be given part of a path.
      if (!short.includes('\n')) add(short);
      await mkdir(short, 0o700);
      return short;
    },
    close: finish,
  };
}

/** Removes a folder that agents have written to, whatever modes they left. */
export async function removeFolder(folder: string): Promise<void> {
  const remove = (): Promise<void> => rm(folder, { recursive: true, force: true });
  await remove().catch(() => startRemover(folder).finish().then(remove));
}

function startRemover(folder: string): { add: (more: string) => void; finish: () => Promise<void> } {
  const remover = spawn('/bin/sh', ['-c', REMOVER, 'farero', folder], {
    cwd: '/',
    env: { PATH: SYSTEM_PATH },
    // So that it outlives the engine, and cleans up after a kill.
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  const ended = once(remover, 'exit').catch(() => undefined);
  // It has none if the engine is out of descriptors.
  const input = (remover.stdin as Writable | undefined)?.on('error', () => undefined);
  return {
    add: (more) => void input?.write(`${more}\n`),
    async finish() {
      input?.end();
      await ended;
    },
  };
}
