import type { TranscriptEntry } from '@farero/agents';
import type { Text } from '@farero/store';
import type { Caller, Decision, Input, Reply } from '@farero/workflows';
import type { Logger } from 'pino';
import type { DriveOptions } from '../api/options.ts';
import type { Engine } from '../engine.ts';
import type { Kit } from './kit.ts';
import type { OwnedRun } from './owned-run.ts';
import type { Person } from './person.ts';
import type { Transcriber } from './transcriber.ts';

/** What the owner of a run offers to the attempts and tools that work for it. */
export interface Host {
  readonly engine: Engine;
  readonly run: OwnedRun;
  readonly options: DriveOptions;
  readonly kit: Kit;
  readonly transcriber: Transcriber;
  readonly person: Person;
  readonly log: Logger;
  /** Decides, stores and acts. It never throws: a failure ends this process's hold on the run. */
  dispatch(input: Input, texts?: Text[], alongside?: (decision: Decision) => void): Reply;
  /** Adds to a transcript. */
  note(caller: Caller, entry: TranscriptEntry): void;
  /** Resolves after the next decision that has events, or when `signal` aborts. */
  changed(signal: AbortSignal): Promise<void>;
  /** Gives up the run after a fault of the engine or the store, leaving it to be resumed. */
  abandon(error: unknown): void;
}
