import type { Engine } from '@farero/store';
import type { Server } from '../server.ts';

/** What every run on one worker shares. */
export interface WorkerContext {
  engine: Engine;
  server: Server;
  /** This worker's own task queue. */
  queue: string;
  /** A line for the worker's operator. */
  note: (text: string) => void;
  /** Aborts when the worker is to stop. */
  signal: AbortSignal;
}
