import { spawn, type ChildProcess } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdir } from 'node:fs/promises';
import path from 'node:path';

/**
 * When its input ends, removes all that begins with its argument or with a line of that input. A process that is being
 * killed may yet add a file, so it tries twice.
 */
const REMOVER = `
trap '' HUP INT TERM
while IFS= read -r more; do set -- "$@" "$more"; done
for start do
  for left in "$start"*; do
    [ -e "$left" ] || [ -L "$left" ] || continue
    rm -rf "$left" || { sleep 1; chmod -R u+rwX "$left"; rm -rf "$left"; }
  done
done`;

/** Where the system's own `cp`, `mv` and `rm` are. */
export const SYSTEM_PATH = '/usr/bin:/bin:/run/current-system/sw/bin';

/** Sets this process's paths apart from those of others with the same prefix. */
let token: string | undefined;
let remover: ChildProcess | undefined;
let known: Set<string> | undefined;

/**
 * A new path that begins with `prefix`. The caller removes or renames what it puts there. If this process dies first,
 * however it dies, that is removed for it.
 */
export function temporaryPath(prefix: string): string {
  const start = path.resolve(`${prefix}${(token ??= randomWord())}-`);
  known ??= new Set();
  // The remover reads lines, and must never be given part of a path.
  if (!known.has(start) && !start.includes('\n')) {
    known.add(start);
    if (remover) remover.stdin?.write(`${start}\n`);
    else remover = startRemover(start);
  }
  return start + randomWord();
}

/** As `mkdtemp`, at a `temporaryPath`. */
export async function makeTemporaryFolder(prefix: string): Promise<string> {
  const folder = temporaryPath(prefix);
  await mkdir(folder, 0o700);
  return folder;
}

function startRemover(first: string): ChildProcess {
  const child: ChildProcess = spawn('/bin/sh', ['-c', REMOVER, 'farero', first], {
    cwd: '/',
    env: { PATH: SYSTEM_PATH },
    // So that it outlives this process.
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  // Without a remover, the work can still be done.
  for (const emitter of [child, child.stdin]) emitter?.on('error', () => undefined);
  child.unref();
  return child;
}

function randomWord(): string {
  return randomBytes(6).toString('hex');
}
