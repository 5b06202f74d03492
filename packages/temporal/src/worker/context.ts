import type { Engine } from '@farero/store';
import type { Server } from '../server.ts';

export interface WorkerContext {
  engine: Engine;
  server: Server;
  /** This worker's own task queue. */
  queue: string;
  /** Prints a line for the worker's operator. */
  note: (text: string) => void;
  /** Aborts at shutdown. */
  signal: AbortSignal;
}
