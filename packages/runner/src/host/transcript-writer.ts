import type { ToolEntry, TranscriptEntry } from '@farero/agents';
import type { StoredEntry } from '@farero/history';
import { appendTranscript, readTranscript, type TranscriptRow } from '@farero/store';
import type { Caller } from '@farero/workflows';
import { Alarm } from './clock.ts';
import type { HostPort } from './host-port.ts';

const BATCH_MS = 250;

type Port = Pick<HostPort, 'run' | 'clock' | 'abandon'>;

/** `number` is set once the row is stored. */
type Row = TranscriptRow<StoredEntry> & { number?: number };

/**
 * Stores transcripts in batches, since each write waits for the disk. A call that is running has a row too, so that
 * other processes see it. That row goes when the call ends, and stays as its only trace if this process dies.
 */
export class TranscriptWriter {
  readonly #host: Port;
  readonly #alarm: Alarm;
  readonly #unstored = new Set<Row>();
  readonly #openCalls = new Map<string, Row>();
  readonly #replaced: number[] = [];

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

  add(caller: Caller, entry: TranscriptEntry): void {
    this.#queue(caller, entry);
  }

  /** Takes what `onCall` of a conversation gives. */
  setOpenCall(caller: Caller, id: string, call: ToolEntry | undefined): void {
    const key = `${caller.task}/${caller.attempt}/${id}`;
    const before = this.#openCalls.get(key);
    if (before?.number !== undefined) this.#replaced.push(before.number);
    else if (before) this.#unstored.delete(before);
    if (call) this.#openCalls.set(key, this.#queue(caller, { ...call, open: true }));
    else this.#openCalls.delete(key);
  }

  flush(): void {
    this.#alarm.clear();
    const rows = [...this.#unstored];
    if (rows.length === 0) return;
    this.#unstored.clear();
    const { database, id } = this.#host.run;
    const numbers = appendTranscript(database, id, rows, this.#replaced.splice(0));
    rows.forEach((row, index) => (row.number = numbers[index]));
  }

  latest(task: string, count: number): TranscriptEntry[] {
    this.flush();
    return readTranscript<TranscriptEntry>(this.#host.run.database, this.#host.run.id, task, count).map(
      (row) => row.entry,
    );
  }

  #queue({ task, attempt }: Caller, entry: StoredEntry): Row {
    const row = { task, attempt, at: this.#host.clock.now(), entry };
    this.#unstored.add(row);
    if (!this.#alarm.isSet) this.#alarm.set(BATCH_MS);
    return row;
  }
}
