// If the owner of a round dies, the person may work on before the round is ended. A file's change time tells whose
// change it is. A deletion leaves no time, so a shell that outlives the owner lists what was still there.
import { spawn } from 'node:child_process';
import { closeSync, openSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { SYSTEM_PATH } from '@farero/base';
import { GRACE_MS, keepTouching } from '../../heartbeat.ts';
import { ifAccessible, statsOf } from '../../paths.ts';
import { maskInherited } from '../../process/inherited-descriptors.ts';
import type { CheckoutRecord } from '../record.ts';
import { stateFile } from './kept-state.ts';

const END_OF_LIST = 'end';
/** Its input ends with no line only if the owner has died. */
const LISTER = `
trap '' HUP INT TERM
read -r stopped || { cd "$1" && { find . -path ./.git -prune -o -print0; printf ${END_OF_LIST}; }; }`;

/** What is known of the moment at which a round's owner died. */
export interface LastSigns {
  /** The latest time at which a writer can have been at work. */
  until: number;
  /** The paths that were there. Absent if the lister died too, as in a power cut, or has not finished. */
  paths?: Set<string>;
}

/** Keeps touching the state file, to show that writers may be at work. Returns a function that stops it. */
export function startHeartbeat(record: CheckoutRecord): () => void {
  const stopTouching = keepTouching(async () => stateFile(await record.keptFolder()));
  const stopLister = startLister(record);
  return () => {
    stopTouching();
    stopLister?.();
  };
}

function startLister(record: CheckoutRecord): (() => void) | undefined {
  // An earlier owner's lister may still be writing to the file.
  rmSync(listFile(record), { force: true });
  const output = ifAccessible(() => openSync(listFile(record), 'w', 0o600));
  if (output === undefined) return undefined;
  const lister = spawn('/bin/sh', ['-c', LISTER, 'farero', record.git.cwd], {
    cwd: '/',
    env: { PATH: SYSTEM_PATH },
    detached: true,
    stdio: maskInherited(['pipe', output, 'ignore']),
  });
  closeSync(output);
  // Without the list, a deletion is judged by the time of its folder.
  lister.on('error', () => undefined).unref();
  lister.stdin?.on('error', () => undefined);
  return () => {
    lister.stdin?.end('stopped\n');
    rmSync(listFile(record), { force: true });
  };
}

/** Undefined if no round is open. */
export async function readLastSigns(record: CheckoutRecord): Promise<LastSigns | undefined> {
  const heartbeat = statsOf(stateFile(await record.keptFolder()))?.mtimeMs;
  if (heartbeat === undefined) return undefined;
  const isOfThisRound = (statsOf(listFile(record))?.mtimeMs ?? 0) > heartbeat - GRACE_MS;
  const listed = isOfThisRound ? readFileSync(listFile(record), 'latin1').split('\0') : [];
  const isWhole = listed.pop() === END_OF_LIST;
  return {
    until: heartbeat + GRACE_MS,
    paths: isWhole ? new Set(listed.map((path) => path.slice('./'.length))) : undefined,
  };
}

function listFile({ folder }: CheckoutRecord): string {
  return join(folder, 'last-paths');
}
