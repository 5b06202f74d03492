import { EventEmitter, once } from 'node:events';
import { openConversation, type ToolEntry, type TranscriptEntry } from '@farero/agents';
import { engineVersion, type Masker } from '@farero/base';
import { maskerFor } from '@farero/planner';
import { asFullDisk, type Text } from '@farero/store';
import {
  wantsTurn,
  type Caller,
  type Effect,
  type Input,
  type Reply,
  type RunEvent,
} from '@farero/workflows';
import type { Logger } from 'pino';
import type { AttemptHost } from '../attempt/attempt-host.ts';
import { AttemptPool } from '../attempt/attempt-pool.ts';
import { removeLeftCopies } from '../attempt/conversation-folder.ts';
import { findChanges, warnOfDisarmed } from '../workspace/changes.ts';
import { CheckoutRounds } from '../workspace/checkout-rounds.ts';
import { runChecks } from '../workspace/checks.ts';
import { RunClones, type WorkPusher } from '../workspace/run-clones.ts';
import { RunSandboxes } from '../workspace/run-sandboxes.ts';
import { SYSTEM_CLOCK, type Clock } from './clock.ts';
import type { HostAdapters, HostPort } from './host-port.ts';
import type { LiveRun } from './live-run.ts';
import { openRunLog, type RunLog } from './log.ts';
import { Notifier } from './notifier.ts';
import { TranscriptWriter } from './transcript-writer.ts';

export const RUN_STOPPED: Reply = { refusal: { code: 'run-stopped', message: 'The run has stopped.' } };

export const SYSTEM_ADAPTERS: HostAdapters = { openConversation, clock: SYSTEM_CLOCK };

export interface HostSetup<Run extends LiveRun> extends Pick<HostPort, 'engine' | 'resources' | 'options'> {
  run: Run;
  adapters?: HostAdapters;
  /** Given where the run may move to another machine. */
  pusher?: WorkPusher;
}

/**
 * Carries out a run's effects: it runs turns and checks, stops agents, and collects the work at the end.
 * A subclass implements `request`, which gets an input decided: in this process, or by a Temporal workflow.
 */
export abstract class Host<Run extends LiveRun = LiveRun> implements AttemptHost {
  readonly engine: HostPort['engine'];
  readonly run: Run;
  readonly options: HostPort['options'];
  readonly resources: HostPort['resources'];
  readonly openConversation: HostAdapters['openConversation'];
  readonly clock: Clock;
  readonly masker: Masker;
  readonly log: Logger;
  readonly transcripts: TranscriptWriter;
  readonly notifier: Notifier;
  readonly sandboxes: RunSandboxes = new RunSandboxes(this);
  readonly rounds: CheckoutRounds = new CheckoutRounds(this);
  readonly clones: RunClones;
  readonly #runLog: RunLog;
  readonly #attempts: AttemptPool = new AttemptPool(this);
  readonly #changes = new EventEmitter().setMaxListeners(0);
  readonly #stop = new AbortController();
  readonly #shownWarnings = new Set<string>();
  readonly #blockedTasks = new Set<string>();
  readonly #stopChecks = new AbortController();
  #checking: Promise<void> | undefined;
  #fault: { error: unknown } | undefined;

  constructor({ engine, run, resources, options, adapters = SYSTEM_ADAPTERS, pusher }: HostSetup<Run>) {
    this.engine = engine;
    this.run = run;
    this.options = options;
    this.resources = resources;
    this.openConversation = adapters.openConversation;
    this.clock = adapters.clock;
    this.masker = maskerFor(engine, resources);
    this.#runLog = openRunLog(engine.home, run.id, this.masker);
    this.log = this.#runLog.logger;
    this.transcripts = new TranscriptWriter(this);
    this.clones = new RunClones(this, pusher);
    this.notifier = new Notifier(engine, run.id, (text) => this.guard(() => this.#warnAfterClose(text)));
    this.log.info({ engineVersion, node: process.version }, 'this process took the run');
  }

  abstract request(input: Input, texts?: Text[]): Promise<Reply>;

  dispatch(input: Input, texts?: Text[]): void {
    void this.request(input, texts);
  }

  warn(text: string): void {
    this.log.warn(text);
    this.options.onWarning?.(text);
  }

  transcribe(caller: Caller, unmasked: TranscriptEntry): void {
    const entry = this.masker.maskJson(unmasked);
    this.transcripts.add(caller, entry);
    this.guard(() => {
      this.options.onEntry?.(caller.task, entry);
      if (entry.type !== 'warning' || this.#shownWarnings.has(entry.text)) return;
      this.#shownWarnings.add(entry.text);
      this.options.onWarning?.(entry.text);
    });
  }

  showCall(caller: Caller, id: string, unmasked: ToolEntry | undefined): void {
    const call = this.masker.maskJson(unmasked);
    this.transcripts.setOpenCall(caller, id, call);
    this.guard(() => this.options.onCall?.(caller.task, this.masker.mask(id), call?.title));
  }

  async nextChange(until: AbortSignal): Promise<void> {
    await once(this.#changes, 'change', { signal: until }).catch(() => undefined);
  }

  async blockTask(task: string, until: AbortSignal): Promise<void> {
    const changed = this.nextChange(until);
    this.#blockedTasks.add(task);
    const { tasks } = this.run.state;
    const lacksAnswer = this.options.ask === undefined && tasks.some(({ questions }) => questions.length > 0);
    // A task that wants a turn and was not given one is waiting for a model.
    if (lacksAnswer || tasks.some(wantsTurn))
      this.dispatch({ type: 'stalled', tasks: [...this.#blockedTasks] });
    await changed;
    this.#blockedTasks.delete(task);
  }

  abandon(error: unknown): void {
    this.#fault ??= { error: asFullDisk(this.engine.home, error) ?? error };
    this.log.error({ err: error }, 'the owner gives up the run');
    this.stop();
  }

  protected get stopped(): AbortSignal {
    return this.#stop.signal;
  }

  protected get hasFailed(): boolean {
    return this.#fault !== undefined;
  }

  protected stop(): void {
    this.#stop.abort();
  }

  /** Passes stored events on to the front end, the notifier, and whoever waits in `nextChange`. */
  protected announce(events: RunEvent[]): void {
    for (const event of events) {
      this.options.onEvent?.(event);
      this.notifier.observe(event, () => this.untilAgentsStopped().then(() => this.rounds.settled));
    }
    if (events.length > 0) this.#changes.emit('change');
  }

  /** Begins at once, and resolves when the turn, the checks or the finish are over. */
  protected carryOut(effect: Effect): Promise<void> {
    switch (effect.type) {
      case 'runTurn':
        return this.#attempts.runTurn(effect.turn);
      case 'stopAgent':
        this.#attempts.stop(effect.task);
        return Promise.resolve();
      case 'runChecks':
        return (this.#checking = runChecks(this, this.#stopChecks.signal));
      case 'finish':
        return this.#finish().catch((error: unknown) => this.abandon(error));
    }
  }

  protected untilAgentsStopped(): Promise<void> {
    return this.#attempts.untilStopped();
  }

  /** Resolves once no process of the run is left. */
  protected async stopProcesses(): Promise<void> {
    this.#stopChecks.abort();
    await Promise.all([this.#attempts.close(), this.#checking, this.rounds.settled]);
    await this.sandboxes.settle();
  }

  /** Lets go of the run, and throws the fault that stopped it, if any. `last` runs while the log is still open. */
  protected async close(last?: () => Promise<void>): Promise<void> {
    await this.stopProcesses();
    this.guard(() => this.transcripts.flush());
    await last?.();
    await this.clones.disarmKept().then(
      (disabled) => warnOfDisarmed(disabled, (text) => this.warn(text)),
      (error: unknown) => this.log.warn({ err: error }, 'could not check the settings of a kept clone'),
    );
    this.log.info(`run.${this.run.state.phase}`);
    this.#runLog.close();
    if (this.#fault) throw this.#fault.error;
  }

  /** Abandons the run if `work` throws. */
  protected guard<T>(work: () => T): T | undefined {
    try {
      return work();
    } catch (error) {
      this.abandon(error);
      return undefined;
    }
  }

  /** The log may be closed by now, but it is the only place where a detached run can warn. */
  #warnAfterClose(text: string): void {
    const log = openRunLog(this.engine.home, this.run.id, this.masker);
    log.logger.warn(text);
    log.close();
    this.options.onWarning?.(text);
  }

  async #finish(): Promise<void> {
    await this.stopProcesses();
    await this.clones.collect();
    const [changes] = await Promise.all([
      findChanges(this),
      ...[this.sandboxes.remove(), removeLeftCopies(this)].map((removal) =>
        removal.catch((error: unknown) => this.log.warn({ err: error }, 'could not clear up')),
      ),
    ]);
    await this.request({ type: 'finish', changes });
  }
}
