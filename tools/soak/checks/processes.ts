import { readdirSync, readFileSync } from 'node:fs';

/**
 * The processes of the sites in `folder`. They are known by what they were started with, since an orphan has no parent
 * to be found by: bubblewrap by its path, the shell that removes a folder by its arguments, and the rest by their HOME.
 */
export function findProcesses(folder: string): string[] {
  const isBwrap = (word: string): boolean => word.startsWith(`${folder}/`) && word.endsWith('/bin/bwrap');
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .filter((pid) => {
      const command = readProc(pid, 'cmdline');
      return (
        command.split('\0').some(isBwrap) ||
        command.includes(`\0farero\0${folder}/`) ||
        `\0${readProc(pid, 'environ')}`.includes(`\0HOME=${folder}/`)
      );
    });
}

/** Kills a process, and describes it. */
export function endProcess(pid: string): string {
  const command = readProc(pid, 'cmdline')
    .replace(/[\0\n]/g, ' ')
    .trim();
  try {
    process.kill(Number(pid), 'SIGKILL');
  } catch {
    // It ended since the look, but too late.
  }
  return `${pid} (${command})`;
}

/** Empty for a process that has ended, or is another user's. */
export function readProc(pid: string, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return '';
  }
}
