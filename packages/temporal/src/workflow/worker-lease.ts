import {
  ActivityCancellationType,
  ActivityFailure,
  ApplicationFailure,
  CancellationScope,
  condition,
  proxyActivities,
  sleep,
  TimeoutFailure,
  type ActivityOptions,
} from '@temporalio/workflow';
import {
  HEARTBEAT_TIMEOUT_MS,
  RUN_FAULT,
  UNSUPPORTED,
  type EffectRequest,
  type OwnActivities,
  type SharedActivities,
  type LeaseCheckpoint,
  type LeaseId,
} from '../protocol.ts';

const MAX_OFFER_DELAY_MS = 30_000;

// Whether a turn is retried is up to `decide`, and not Temporal.
const NO_RETRY: ActivityOptions = {
  startToCloseTimeout: '365 days',
  heartbeatTimeout: HEARTBEAT_TIMEOUT_MS,
  retry: { maximumAttempts: 1 },
  cancellationType: ActivityCancellationType.TRY_CANCEL,
};

export interface LeaseEnd {
  /** Set if another worker would fail too: the reason to pause the run. */
  fault?: string;
}

/** One worker's time with a run: finds the worker, and sends it each effect as an activity. */
export class WorkerLease {
  readonly id: LeaseId;
  ending: LeaseEnd | undefined;
  isLeaving = false;
  #queue: string | undefined;
  readonly #waiting: EffectRequest[] = [];
  readonly #open = new Set<EffectRequest>();
  readonly #scope = new CancellationScope();

  constructor(id: LeaseId, { queue, orders }: LeaseCheckpoint, preferred?: string) {
    this.id = id;
    this.#queue = queue;
    for (const request of orders) this.request(request);
    this.#watch(
      this.#scope
        .run(() => Promise.race([this.#hold(preferred), this.#sendRequests()]))
        .then(() => this.#end()),
    );
  }

  get isAssigned(): boolean {
    return this.#queue !== undefined;
  }

  /** False if another worker was first. */
  assign(queue: string): boolean {
    return (this.#queue ??= queue) === queue;
  }

  request(request: EffectRequest): void {
    this.isLeaving ||= request.effect.type === 'leave';
    this.#waiting.push(request);
  }

  cancel(): void {
    this.#scope.cancel();
  }

  checkpoint(): LeaseCheckpoint {
    return { queue: this.#queue, orders: [...this.#open, ...this.#waiting] };
  }

  async #hold(preferred: string | undefined): Promise<void> {
    if (this.isAssigned) return this.#activities().hold(this.id);
    if (
      preferred !== undefined &&
      (await this.#offer({ taskQueue: preferred, scheduleToStartTimeout: '3 s' }))
    )
      return;
    for (let wait = 200; !(await this.#offer()); wait = Math.min(1.5 * wait, MAX_OFFER_DELAY_MS))
      await sleep(wait);
  }

  /** False if no worker took the run. If one did, it resolves when that worker is done. */
  async #offer(options?: ActivityOptions): Promise<boolean> {
    try {
      await proxyActivities<SharedActivities>({ ...NO_RETRY, ...options }).host(this.id);
      return true;
    } catch (error) {
      if (neverStarted(error) || causeOf(error)?.type === UNSUPPORTED) return false;
      // A worker that began may still claim this lease, so it must not be offered again.
      throw error;
    }
  }

  async #sendRequests(): Promise<never> {
    for (;;) {
      await condition(() => this.isAssigned && this.#waiting.length > 0);
      const request = this.#waiting.shift() as EffectRequest;
      this.#open.add(request);
      const activity = this.#activities()[request.effect.type];
      const done = activity(this.id, request).then(() => this.#open.delete(request));
      // The task's next agent must not start before this one is told to stop.
      if (request.effect.type === 'stopAgent') await done;
      else this.#watch(done);
    }
  }

  #activities(): OwnActivities {
    return proxyActivities<OwnActivities>({
      ...NO_RETRY,
      taskQueue: this.#queue,
      scheduleToStartTimeout: 2 * HEARTBEAT_TIMEOUT_MS,
    });
  }

  #watch(work: Promise<unknown>): void {
    work.catch((error: unknown) => this.#end(causeOf(error)));
  }

  #end(cause?: ApplicationFailure): void {
    this.ending ??= { fault: cause?.type === RUN_FAULT ? cause.message : undefined };
  }
}

function neverStarted(error: unknown): boolean {
  const cause = error instanceof ActivityFailure && error.cause;
  return cause instanceof TimeoutFailure && cause.timeoutType === 'SCHEDULE_TO_START';
}

function causeOf(error: unknown): ApplicationFailure | undefined {
  return error instanceof ActivityFailure && error.cause instanceof ApplicationFailure
    ? error.cause
    : undefined;
}
