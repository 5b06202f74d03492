import { EventEmitter, once } from 'node:events';
import type { TranscriptEntry } from '@farero/agents';
import type { Text } from '@farero/store';
import type { Caller, Decision, Effect, Input, Reply } from '@farero/workflows';
import type { Logger } from 'pino';
import type { DriveOptions } from '../api/options.ts';
import type { Engine } from '../engine.ts';
import { Alarm } from './alarm.ts';
import { findChanges } from './changes.ts';
import { runChecks } from './checks.ts';
import { Crew } from './crew.ts';
import { asFullDisk } from './full-disk.ts';
import type { Host } from './host.ts';
import type { Kit } from './kit.ts';
import { logEvent, openLog } from './log.ts';
import type { OwnedRun } from './owned-run.ts';
import { Person } from './person.ts';
import { collectWork } from './work.ts';
import { startTracing } from './tracing.ts';
import { Transcriber } from './transcriber.ts';

const LET_GO: Reply = { refusal: { code: 'run-stopped', message: 'The run has stopped.' } };

/** Carries a run forward: each input is decided and stored, and only then are its effects carried out. */
export class Driver implements Host {
  readonly engine: Engine;
  readonly run: OwnedRun;
  readonly options: DriveOptions;
  readonly kit: Kit;
  readonly transcriber: Transcriber;
  readonly log: Logger;
  readonly #closeLog: () => void;
  readonly #crew = new Crew(this);
  readonly person: Person = new Person(this);
  readonly #alarm = new Alarm(() => this.dispatch({ type: 'tick' }));
  readonly #changes = new EventEmitter().setMaxListeners(0);
  readonly #stop = new AbortController();
  readonly #warned = new Set<string>();
  #checking: Promise<void> | undefined;
  readonly #checks = new AbortController();
  #fault: { error: unknown } | undefined;

  constructor(engine: Engine, run: OwnedRun, kit: Kit, options: DriveOptions) {
    this.engine = engine;
    this.run = run;
    this.options = options;
    this.kit = kit;
    this.transcriber = new Transcriber(run, (error) => this.abandon(error));
    [this.log, this.#closeLog] = openLog(engine.home, run.id);
  }

  /** Acts on the owner's first decision, and resolves when the run has stopped and its agents are gone. */
  async drive(first: Decision): Promise<void> {
    const stopped = once(this.#stop.signal, 'abort');
    this.#guard(() => {
      this.options.onStart?.({ id: this.run.id, plan: this.run.plan });
      this.#act(first);
      this.person.attend(this.#stop.signal);
      this.#stopIfDue();
    });
    const stopTracing = startTracing(this);
    await stopped;
    await this.#dismiss();
    this.#alarm.clear();
    this.#guard(() => this.transcriber.flush());
    await stopTracing();
    this.#closeLog();
    if (this.#fault) throw this.#fault.error;
  }

  dispatch(input: Input, texts?: Text[], alongside?: (decision: Decision) => void): Reply {
    if (this.#fault) return LET_GO;
    let reply = LET_GO;
    this.#guard(() => {
      const decision = this.run.commit(input, texts, (made) => {
        // In the same transaction, so that a task seen to have ended has its whole transcript.
        this.transcriber.flush();
        alongside?.(made);
      });
      ({ reply } = decision);
      this.#act(decision);
      this.#stopIfDue();
    });
    return reply;
  }

  note(caller: Caller, entry: TranscriptEntry): void {
    this.transcriber.add(caller, entry);
    this.#guard(() => {
      this.options.onEntry?.(caller.task, entry);
      if (entry.type !== 'warning' || this.#warned.has(entry.text)) return;
      this.#warned.add(entry.text);
      this.options.onWarning?.(entry.text);
    });
  }

  async changed(signal: AbortSignal): Promise<void> {
    await once(this.#changes, 'change', { signal }).catch(() => undefined);
  }

  abandon(error: unknown): void {
    this.#fault ??= { error: asFullDisk(this.engine.home, error) ?? error };
    this.log.error({ err: error }, 'the owner gives up the run');
    this.#stop.abort();
  }

  #act({ events, effects, deadline }: Decision): void {
    if (deadline === undefined) this.#alarm.clear();
    else this.#alarm.set(deadline - Date.now());
    for (const effect of effects) this.#carryOut(effect);
    for (const event of events) {
      logEvent(this.log, event);
      this.options.onEvent?.(event);
    }
    if (events.length > 0) this.#changes.emit('change');
  }

  #carryOut(effect: Effect): void {
    if (effect.type === 'runTurn') this.#crew.runTurn(effect.turn);
    else if (effect.type === 'stopAgent') this.#crew.stop(effect.task);
    else if (effect.type === 'runChecks') this.#checking = runChecks(this, this.#checks.signal);
    else this.#finish().catch((error: unknown) => this.abandon(error));
  }

  async #finish(): Promise<void> {
    await this.#dismiss();
    await collectWork(this);
    this.dispatch({ type: 'finish', changes: await findChanges(this) });
  }

  /** Resolves once no process of the run is left. */
  async #dismiss(): Promise<void> {
    this.#checks.abort();
    await Promise.all([this.#crew.dismiss(), this.#checking]);
  }

  #stopIfDue(): void {
    const { phase } = this.run.state;
    if (phase === 'running' || phase === 'ending') return;
    if (phase === 'waiting') {
      if (this.options.ask !== undefined) return;
      this.#act(this.run.commit({ type: 'release' }));
    }
    this.#stop.abort();
  }

  #guard(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.abandon(error);
    }
  }
}
