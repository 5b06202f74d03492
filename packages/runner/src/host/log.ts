import type { Masker } from '@farero/base';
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

const omit = (): undefined => undefined;

/** A run's log. It is for diagnosis: the journal is the record. */
export class RunLog {
  readonly logger: Logger;
  readonly #file: ReturnType<typeof destination>;
  readonly #ofEvents: Logger;
  #lines = '';

  constructor(home: Home, run: string, masker: Masker) {
    this.#file = destination({ dest: logFile(home, run), sync: true, mode: 0o600, retryEAGAIN: () => false });
    // A full disk is reported by the store, with its remedy.
    this.#file.on('error', () => undefined);
    const hooks = { streamWrite: (line: string) => masker.mask(line) };
    const options = { base: { run, pid: process.pid }, timestamp: stdTimeFunctions.isoTime, hooks };
    this.logger = pino(options, this.#file);
    // A line has its own time, and the type as its message.
    const serializers = { type: omit, at: omit };
    this.#ofEvents = pino({ ...options, serializers }, { write: (line) => void (this.#lines += line) });
  }

  /** A line each, in one write. */
  addEvents(events: RunEvent[]): void {
    if (events.length === 0 || this.logger.level === 'silent') return;
    for (const event of events)
      this.#ofEvents[WARNINGS.includes(event.type) ? 'warn' : 'info'](event, event.type);
    const lines = this.#lines;
    this.#lines = '';
    this.#file.write(lines);
  }

  close(): void {
    this.logger.level = 'silent';
    this.#file.destroy();
  }
}
