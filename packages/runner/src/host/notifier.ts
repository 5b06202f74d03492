import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { messageOf } from '@farero/base';
import { showRun } from '@farero/history';
import { withEnginePath } from '@farero/sandbox';
import { loadSettings, readEvents, readEventsOfType, type Engine } from '@farero/store';
import type { RunEvent } from '@farero/workflows';

/** A program that takes longer is left to run, and not waited for. */
const NOTIFY_TIMEOUT_MS = 10_000;

type Notice = 'waiting' | 'paused' | 'ended';

const STOPS: Partial<Record<RunEvent['type'], Notice>> = {
  'run.paused': 'paused',
  'run.completed': 'ended',
  'run.failed': 'ended',
  'run.cancelled': 'ended',
};

/** Calls the `notify` program of the person's settings, one call at a time. A failure is only a warning. */
export class Notifier {
  readonly #engine: Engine;
  readonly #run: string;
  readonly #warn: (text: string) => void;
  #stop: Notice | undefined;
  #calls: Promise<void> = Promise.resolve();

  constructor(engine: Engine, run: string, warn: (text: string) => void) {
    this.#engine = engine;
    this.#run = run;
    this.#warn = warn;
  }

  /** `agentsGone` resolves when the agents that are being stopped have ended, and their changes are on record. */
  observe(event: RunEvent, agentsGone: () => Promise<unknown>): void {
    this.#stop = STOPS[event.type] ?? this.#stop;
    if (event.type === 'run.waiting' && !this.#repeatsWait(event)) this.#queue('waiting', agentsGone());
  }

  /** A run that its owner has given up needs a resume, as a paused one does. */
  observeFault(): void {
    this.#stop ??= 'paused';
  }

  /** Tells of a pause or an end. Call it once the run's locks are free, since the program may resume or apply it. */
  finish(): Promise<void> {
    if (this.#stop !== undefined) this.#queue(this.#stop);
    return this.#calls;
  }

  /** A new owner finds the same cause to wait, which is no news. */
  #repeatsWait({ seq }: RunEvent): boolean {
    const { database } = this.#engine;
    const last = readEventsOfType(database, this.#run, 'run.waiting').findLast((event) => event.seq < seq);
    if (last === undefined) return false;
    const since = readEvents(database, this.#run, last.seq, seq - last.seq);
    return !since.some(({ type }) => type === 'turn.started' || type === 'run.paused');
  }

  #queue(event: Notice, after?: Promise<unknown>): void {
    this.#calls = Promise.all([this.#calls, after])
      .then(() => this.#call(event))
      .catch((error: unknown) =>
        this.#warn(`notify was not told that the run is ${event}: ${messageOf(error)}`),
      );
  }

  async #call(event: Notice): Promise<void> {
    const { home } = this.#engine;
    const [program, ...args] = (await loadSettings(home, home.folder)).user.notify ?? [];
    if (program === undefined) return;
    const input = `${JSON.stringify({ event, run: showRun(this.#engine, this.#run) })}\n`;
    // Neither its folder nor its PATH is in a checkout, where an agent could have left a program of that name.
    const child = spawn(program, args, {
      cwd: home.folder,
      env: withEnginePath(process.env),
      stdio: ['pipe', 'ignore', 'ignore'],
      detached: true,
    });
    // It need not read its input.
    child.stdin.on('error', () => undefined).end(input);
    const timeout = AbortSignal.timeout(NOTIFY_TIMEOUT_MS);
    try {
      const [code, signal] = (await once(child, 'exit', { signal: timeout })) as [
        number | null,
        string | null,
      ];
      if (code !== 0) throw new Error(`${program} exited with ${code ?? signal ?? ''}.`);
    } catch (error) {
      if (!timeout.aborted) throw error;
    } finally {
      child.stdin.destroy();
      child.unref();
    }
  }
}
