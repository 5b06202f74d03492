import { logFile } from '@farero/history';
import type { Home } from '@farero/store';
import type { RunEvent } from '@farero/workflows';
import { destination, pino, stdTimeFunctions, type Logger } from 'pino';

const WARNINGS: readonly RunEvent['type'][] = [
  'attempt.failed',
  'task.failed',
  'violation.recorded',
  'run.failed',
];

/** A run's log, and the way to close it. It is for diagnosis: the journal is the record. */
export function openLog(home: Home, run: string): [Logger, () => void] {
  const file = destination({ dest: logFile(home, run), sync: true, mode: 0o600, retryEAGAIN: () => false });
  // A full disk is reported by the store, with its remedy.
  file.on('error', () => undefined);
  const log = pino({ base: { run, pid: process.pid }, timestamp: stdTimeFunctions.isoTime }, file);
  const close = (): void => {
    log.level = 'silent';
    file.destroy();
  };
  return [log, close];
}

export function logEvent(log: Logger, { type, at: _, ...facts }: RunEvent): void {
  log[WARNINGS.includes(type) ? 'warn' : 'info'](facts, type);
}
