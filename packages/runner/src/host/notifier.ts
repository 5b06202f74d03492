import { messageOf, waitAtMost } from '@farero/base';
import { showRun } from '@farero/history';
import { checkoutPathIn, withEnginePath } from '@farero/sandbox';
import { loadSettings, readEvents, readEventsOfType, type Engine } from '@farero/store';
import type { RunEvent } from '@farero/workflows';

/** A program that takes longer is left to run, and not waited for. */
const NOTIFY_TIMEOUT_MS = 10_000;

type Notice = 'waiting' | 'paused' | 'ended';

const NOTICE_OF_STOP: Partial<Record<RunEvent['type'], Notice>> = {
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
    this.#stop = NOTICE_OF_STOP[event.type] ?? this.#stop;
    if (event.type === 'run.waiting' && !this.#repeatsWait(event)) this.#queue('waiting', agentsGone());
  }

  /** A run that its owner has abandoned needs a resume, so it is reported as paused. */
  observeFault(): void {
    this.#stop ??= 'paused';
  }

  /** Reports a pause or an end. Call it once the run's locks are free, since the program may resume or apply it. */
  finish(): Promise<void> {
    if (this.#stop !== undefined) this.#queue(this.#stop);
    return this.#calls;
  }

  /** A new owner records `run.waiting` again for the same cause. The person has been told of that already. */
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
    const exposed = checkoutPathIn({ command: program, args, cwd: '/', env: process.env });
    if (exposed !== undefined)
      throw new Error(
        `it runs outside the sandbox and uses ${exposed}, which a writer could change. Move that out of the checkout.`,
      );
    const input = `${JSON.stringify({ event, run: showRun(this.#engine, this.#run) })}\n`;
    const { execa } = await import('execa');
    // Neither its folder nor its PATH is in a checkout, where an agent could have left a program of that name.
    const child = execa(program, args, {
      cwd: home.folder,
      env: withEnginePath(process.env),
      extendEnv: false,
      stdio: ['pipe', 'ignore', 'ignore'],
      detached: true,
      reject: false,
    });
    // The program need not read its input.
    child.stdin.on('error', () => undefined).end(input);
    const result = await waitAtMost(NOTIFY_TIMEOUT_MS, child);
    child.stdin.destroy();
    child.unref();
    if (!result?.failed) return;
    const exit = result.exitCode ?? result.signal;
    throw new Error(exit === undefined ? result.originalMessage : `${program} exited with ${exit}.`);
  }
}
