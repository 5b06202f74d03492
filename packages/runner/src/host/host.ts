import { EventEmitter, once } from 'node:events';
import type { TranscriptEntry } from '@farero/agents';
import type { Masker } from '@farero/base';
import type { RunResources } from '@farero/planner';
import { asFullDisk, type Engine, type Text } from '@farero/store';
import {
  wantsTurn,
  type Caller,
  type Effect,
  type Input,
  type Reply,
  type RunEvent,
} from '@farero/workflows';
import type { Logger } from 'pino';
import { AttemptPool } from '../attempt/attempt-pool.ts';
import { findChanges } from '../workspace/changes.ts';
import { CheckoutRounds } from '../workspace/checkout-rounds.ts';
import { runChecks } from '../workspace/checks.ts';
import { RunSandboxes } from '../workspace/run-sandboxes.ts';
import { collectWork, type WorkPusher } from '../workspace/work.ts';
import type { DriveOptions } from './drive-options.ts';
import { maskerFor } from './known-secrets.ts';
import type { LiveRun } from './live-run.ts';
import { RunLog } from './log.ts';
import { Notifier } from './notifier.ts';
import { TranscriptWriter } from './transcript-writer.ts';

export const RUN_STOPPED: Reply = { refusal: { code: 'run-stopped', message: 'The run has stopped.' } };

/** Carries out a run's effects, and serves the attempts and tools that work for it. A subclass has its inputs decided. */
export abstract class Host<Run extends LiveRun = LiveRun> {
  readonly engine: Engine;
  readonly run: Run;
  readonly options: DriveOptions;
  readonly resources: RunResources;
  /** Whatever an agent or a program says goes through it before it is named by digest, stored or shown. */
  readonly masker: Masker;
  readonly transcripts: TranscriptWriter;
  readonly log: Logger;
  readonly notifier: Notifier;
  readonly sandboxes: RunSandboxes = new RunSandboxes(this);
  readonly rounds: CheckoutRounds = new CheckoutRounds(this);
  /** Present where the run may move to another machine. */
  readonly shipper?: WorkPusher;
  readonly #runLog: RunLog;
  readonly #attempts: AttemptPool = new AttemptPool(this);
  readonly #changes = new EventEmitter().setMaxListeners(0);
  readonly #stop = new AbortController();
  readonly #warned = new Set<string>();
  readonly #stalled = new Set<string>();
  readonly #checks = new AbortController();
  #checking: Promise<void> | undefined;
  #fault: { error: unknown } | undefined;

  constructor(engine: Engine, run: Run, resources: RunResources, options: DriveOptions) {
    this.engine = engine;
    this.run = run;
    this.options = options;
    this.resources = resources;
    this.masker = maskerFor(engine, resources);
    this.transcripts = new TranscriptWriter(run, (error) => this.abandon(error));
    this.#runLog = new RunLog(engine.home, run.id, this.masker);
    this.log = this.#runLog.logger;
    this.notifier = new Notifier(engine, run.id, (text) => this.guard(() => this.#warnLate(text)));
  }

  /** Resolves once the input is decided and `run` shows it. It never rejects: a failure ends the hold on the run. */
  abstract request(input: Input, texts?: Text[]): Promise<Reply>;

  /** For an input whose reply does not matter. Inputs are decided in the order of the calls. */
  dispatch(input: Input, texts?: Text[]): void {
    void this.request(input, texts);
  }

  /** Masks an entry, and adds it to a transcript. */
  note(caller: Caller, unmasked: TranscriptEntry): void {
    const entry = this.masker.maskJson(unmasked);
    this.transcripts.add(caller, entry);
    this.guard(() => {
      this.options.onEntry?.(caller.task, entry);
      if (entry.type !== 'warning' || this.#warned.has(entry.text)) return;
      this.#warned.add(entry.text);
      this.options.onWarning?.(entry.text);
    });
  }

  /** Resolves after the next decision that has events, or when `signal` aborts. */
  async changed(signal: AbortSignal): Promise<void> {
    await once(this.#changes, 'change', { signal }).catch(() => undefined);
  }

  /** Waits for any change on behalf of a task in mid-turn. If none can come soon, the run waits instead. */
  async waitAs(task: string, until: AbortSignal): Promise<void> {
    const changed = this.changed(until);
    this.#stalled.add(task);
    const { tasks } = this.run.state;
    const lacksAnswer = this.options.ask === undefined && tasks.some(({ questions }) => questions.length > 0);
    // A task that wants a turn, and was not given one, lacks a model.
    if (lacksAnswer || tasks.some(wantsTurn)) this.dispatch({ type: 'stalled', tasks: [...this.#stalled] });
    await changed;
    this.#stalled.delete(task);
  }

  /** Gives up the run after a fault of the engine or the store, leaving it to be resumed. */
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

  protected announce(events: RunEvent[]): void {
    this.#runLog.addEvents(events);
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
        return (this.#checking = runChecks(this, this.#checks.signal));
      case 'finish':
        return this.#finish().catch((error: unknown) => this.abandon(error));
    }
  }

  protected untilAgentsStopped(): Promise<void> {
    return this.#attempts.untilStopped();
  }

  /** Resolves once no process of the run is left. */
  protected async dismiss(): Promise<void> {
    this.#checks.abort();
    await Promise.all([this.#attempts.dismiss(), this.#checking, this.rounds.settled]);
    await this.sandboxes.settle();
  }

  /** Ends the hold on the run, and throws the fault that stopped it, if any. */
  protected async close(last?: () => Promise<void>): Promise<void> {
    await this.dismiss();
    this.guard(() => this.transcripts.flush());
    await last?.();
    this.#runLog.close();
    if (this.#fault) throw this.#fault.error;
  }

  protected guard(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.abandon(error);
    }
  }

  /** The log may be closed by now, and a detached run has nowhere else to say it. */
  #warnLate(text: string): void {
    const log = new RunLog(this.engine.home, this.run.id, this.masker);
    log.logger.warn(text);
    log.close();
    this.options.onWarning?.(text);
  }

  async #finish(): Promise<void> {
    await this.dismiss();
    await collectWork(this);
    const [changes] = await Promise.all([
      findChanges(this),
      this.sandboxes.remove().catch((error: unknown) => this.log.warn({ err: error }, 'could not clear up')),
    ]);
    await this.request({ type: 'finish', changes });
  }
}
