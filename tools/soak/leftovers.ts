import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';

const POLL_MS = 20;
/** What a home folder holds only for a process, or for a run that has not ended. The remover adds `.PID` to a name. */
const PASSING_FOLDER = /^(scratch\/[^/]+|runs\/[^/]+\/(frozen|caches|[^/]+\/scratch)(\.\d+)?)$/;

/** The folders that should have gone with a run that has ended, relative to `home`. */
export function findLeftFolders(home: string): string[] {
  const below = (folder: string): string[] =>
    readdirSync(path.join(home, folder), { withFileTypes: true })
      .filter((entry) => entry.isDirectory())
      .map((entry) => path.join(folder, entry.name))
      .flatMap((name) => (PASSING_FOLDER.test(name) ? name : below(name)));
  return below('');
}

/** Waits for the processes of a site to end by themselves. Kills those that do not, and describes them. */
export async function endLeftovers(folder: string, graceMs: number): Promise<string[]> {
  const deadline = Date.now() + graceMs;
  let left = findProcesses(folder);
  for (; left.length > 0 && Date.now() < deadline; left = findProcesses(folder)) await setTimeout(POLL_MS);
  return left.map((pid) => {
    const command = readProc(pid, 'cmdline')
      .replace(/[\0\n]/g, ' ')
      .trim();
    try {
      process.kill(Number(pid), 'SIGKILL');
    } catch {
      // It ended since the look, but too late.
    }
    return `${pid} (${command})`;
  });
}

/**
 * By what they were started with, since an orphan has no parent to be found by: bubblewrap by its path, the shell that
 * removes a scratch folder by its arguments, and the rest by their HOME.
 */
function findProcesses(folder: string): string[] {
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .filter(
      (pid) =>
        readProc(pid, 'cmdline').split('\0').includes(`${folder}/bin/bwrap`) ||
        readProc(pid, 'cmdline').includes(`\0farero\0${folder}/home/`) ||
        `\0${readProc(pid, 'environ')}`.includes(`\0HOME=${folder}/`),
    );
}

/** Empty for a process that has ended, or is another user's. */
function readProc(pid: string, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return '';
  }
}
