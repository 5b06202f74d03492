import type { TranscriptEntry } from '@farero/agents';
import { appendTranscript, readTranscript, type TranscriptRow } from '@farero/store';
import type { Caller } from '@farero/workflows';
import { Alarm } from './alarm.ts';
import type { LiveRun } from './live-run.ts';

const BATCH_MS = 250;

/** Stores transcripts in batches, since each write waits for the disk. */
export class TranscriptWriter {
  readonly #run: LiveRun;
  readonly #alarm: Alarm;
  #rows: TranscriptRow<TranscriptEntry>[] = [];

  constructor(run: LiveRun, onError: (error: unknown) => void) {
    this.#run = run;
    this.#alarm = new Alarm(() => {
      try {
        this.flush();
      } catch (error) {
        onError(error);
      }
    });
  }

  add({ task, attempt }: Caller, entry: TranscriptEntry): void {
    this.#rows.push({ task, attempt, at: Date.now(), entry });
    if (!this.#alarm.isSet) this.#alarm.set(BATCH_MS);
  }

  flush(): void {
    this.#alarm.clear();
    const rows = this.#rows.splice(0);
    if (rows.length > 0) appendTranscript(this.#run.database, this.#run.id, rows);
  }

  latest(task: string, count: number): TranscriptEntry[] {
    this.flush();
    return readTranscript<TranscriptEntry>(this.#run.database, this.#run.id, task, count).map(
      (row) => row.entry,
    );
  }
}
