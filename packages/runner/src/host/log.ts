import type { Masker } from '@farero/base';
import { logFile } from '@farero/history';
import type { Home } from '@farero/store';
import { destination, pino, stdTimeFunctions, type Logger } from 'pino';

export interface RunLog {
  logger: Logger;
  close(): void;
}

/** The log holds what the journal leaves out: which process owned the run, how a failed agent was started, and faults. */
export function openRunLog(home: Home, run: string, masker: Masker): RunLog {
  const file = destination({ dest: logFile(home, run), sync: true, mode: 0o600, retryEAGAIN: () => false });
  // The store reports a full disk, with its remedy.
  file.on('error', () => undefined);
  const hooks = { streamWrite: (line: string) => masker.mask(line) };
  const logger = pino({ base: { run, pid: process.pid }, timestamp: stdTimeFunctions.isoTime, hooks }, file);
  return {
    logger,
    close() {
      logger.level = 'silent';
      file.destroy();
    },
  };
}
