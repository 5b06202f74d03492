import type { TranscriptEntry } from '@farero/agents';
import { appendTranscript, readTranscript, type TranscriptRow } from '@farero/store';
import type { Caller } from '@farero/workflows';
import { Alarm } from './clock.ts';
import type { HostPort } from './host-port.ts';

const BATCH_MS = 250;

type Port = Pick<HostPort, 'run' | 'clock' | 'abandon'>;

/** Stores transcripts in batches, since each write waits for the disk. */
export class TranscriptWriter {
  readonly #host: Port;
  readonly #alarm: Alarm;
  #rows: TranscriptRow<TranscriptEntry>[] = [];

  constructor(host: Port) {
    this.#host = host;
    this.#alarm = new Alarm(host.clock, () => {
      try {
        this.flush();
      } catch (error) {
        host.abandon(error);
      }
    });
  }

  add({ task, attempt }: Caller, entry: TranscriptEntry): void {
    this.#rows.push({ task, attempt, at: this.#host.clock.now(), entry });
    if (!this.#alarm.isSet) this.#alarm.set(BATCH_MS);
  }

  flush(): void {
    this.#alarm.clear();
    const rows = this.#rows.splice(0);
    if (rows.length > 0) appendTranscript(this.#host.run.database, this.#host.run.id, rows);
  }

  latest(task: string, count: number): TranscriptEntry[] {
    this.flush();
    return readTranscript<TranscriptEntry>(this.#host.run.database, this.#host.run.id, task, count).map(
      (row) => row.entry,
    );
  }
}
