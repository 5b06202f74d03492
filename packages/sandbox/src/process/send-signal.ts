import { codeOf } from '@farero/base';

/** Signals a process, or a group by its negated id. One that has ended, or is no longer ours, is let be. */
export function sendSignal(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch (error) {
    if (codeOf(error) !== 'ESRCH' && codeOf(error) !== 'EPERM') throw error;
  }
}
