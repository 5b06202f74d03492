// A layer lets a process change a folder while the original stays as it is: an overlay if the machine has them, or
// else a copy.
import { mkdirSync, readFileSync } from 'node:fs';
import { FareroError, isWithin, SYSTEM_PATH } from '@farero/base';
import type { Mount } from '../confinement/confinement.ts';
import { probeOverlay } from '../confinement/probe-overlay.ts';
import { statsOf } from '../paths.ts';
import { runProcess } from '../process/run-process.ts';

/** Whether `lower`, a real folder, can lie under an overlay whose changes go to `upper`. */
export async function canOverlay(lower: string, upper: string): Promise<boolean> {
  const stats = statsOf(lower);
  // The kernel cannot copy up a file of another user or group for a process with no capabilities.
  const isOwn = stats?.uid === process.getuid?.() && stats?.gid === process.getgid?.();
  return isOwn && !isWithin(lower, upper) && (await probeOverlay(upper)) && !holdsMounts(lower);
}

/** Shows `lowers` at `path`, first to last. What the process changes goes to `upper`. */
export function overlayAt(path: string, lowers: string[], upper: string, work: string): Mount {
  for (const folder of [upper, work]) mkdirSync(folder, { recursive: true });
  return { path, source: upper, access: 'writable', overlay: { lowers, work } };
}

/** Copies a folder with its modes and times. From inside a sandbox, since an agent may be changing `source`. */
export async function copyFolder(source: string, dest: string): Promise<void> {
  mkdirSync(dest, { recursive: true });
  const flags =
    process.platform === 'darwin' ? ['-cRPp'] : ['-RP', '--preserve=mode,timestamps', '--reflink=auto'];
  const { code, stderr } = await runProcess({
    command: 'cp',
    args: [...flags, `${source}/.`, dest],
    cwd: '/',
    env: { PATH: SYSTEM_PATH, LC_ALL: 'C' },
    confinement: { readable: [source], writable: [dest], hidden: [] },
  });
  // What cannot be read, or has just been removed, could not be used in the original either.
  const problem = stderr.split('\n').find((line) => line && !/Permission denied|No such file/.test(line));
  if (code === 0 || problem === undefined) return;
  throw new FareroError('failed', 'copy-failed', `Cannot make a private copy of ${source}: ${problem}`, {
    hint: 'Check that the disk has room.',
  });
}

/** An overlay leaves out what is mounted below its folder, such as a container's volume for `node_modules`. */
function holdsMounts(folder: string): boolean {
  const unescape = (_: string, octal: string): string => String.fromCharCode(Number.parseInt(octal, 8));
  return readFileSync('/proc/self/mountinfo', 'utf8')
    .split('\n')
    .map((line) => line.split(' ')[4]?.replace(/\\(\d{3})/g, unescape) ?? '/')
    .some((point) => point !== folder && isWithin(folder, point));
}
