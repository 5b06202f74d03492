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
  STUCK,
  UNFIT,
  type Order,
  type OwnActivities,
  type SharedActivities,
  type StintCheckpoint,
  type StintName,
} from '../protocol.ts';

const LONGEST_PLACING_WAIT_MS = 30_000;

// Temporal retries nothing: whether a turn is tried again is the machine's decision.
const ONCE: ActivityOptions = {
  startToCloseTimeout: '365 days',
  heartbeatTimeout: HEARTBEAT_TIMEOUT_MS,
  retry: { maximumAttempts: 1 },
  cancellationType: ActivityCancellationType.TRY_CANCEL,
};

export interface Ending {
  /** Why another worker would do no better, if so. */
  stuck?: string;
}

/** One worker's time with the run. It finds a worker, and gives it each order as an activity. */
export class Stint {
  readonly name: StintName;
  ending: Ending | undefined;
  isLeaving = false;
  #queue: string | undefined;
  readonly #waiting: Order[] = [];
  readonly #open = new Set<Order>();
  readonly #scope = new CancellationScope();

  constructor(name: StintName, { queue, orders }: StintCheckpoint, preferred?: string) {
    this.name = name;
    this.#queue = queue;
    for (const order of orders) this.order(order);
    this.#watch(
      this.#scope
        .run(() => Promise.race([this.#lease(preferred), this.#giveOrders()]))
        .then(() => this.#end()),
    );
  }

  get isPlaced(): boolean {
    return this.#queue !== undefined;
  }

  /** False if another worker was first. */
  settleOn(queue: string): boolean {
    return (this.#queue ??= queue) === queue;
  }

  order(order: Order): void {
    this.isLeaving ||= order.effect.type === 'leave';
    this.#waiting.push(order);
  }

  cancel(): void {
    this.#scope.cancel();
  }

  checkpoint(): StintCheckpoint {
    return { queue: this.#queue, orders: [...this.#open, ...this.#waiting] };
  }

  async #lease(preferred: string | undefined): Promise<void> {
    if (this.isPlaced) return this.#activities().hold(this.name);
    if (preferred !== undefined) {
      const { host } = proxyActivities<OwnActivities>({
        ...ONCE,
        taskQueue: preferred,
        scheduleToStartTimeout: '3 s',
      });
      try {
        await host(this.name);
        return;
      } catch (error) {
        // If that worker began, it may yet settle, and would have the run with no lease.
        if (!wasNeverTaken(error) && causeOf(error)?.type !== UNFIT) throw error;
      }
    }
    for (let wait = 200; ; wait = Math.min(1.5 * wait, LONGEST_PLACING_WAIT_MS)) {
      try {
        await proxyActivities<SharedActivities>(ONCE).host(this.name);
        return;
      } catch (error) {
        if (causeOf(error)?.type !== UNFIT) throw error;
        await sleep(wait);
      }
    }
  }

  async #giveOrders(): Promise<never> {
    for (;;) {
      await condition(() => this.isPlaced && this.#waiting.length > 0);
      const order = this.#waiting.shift() as Order;
      this.#open.add(order);
      const activity = this.#activities()[order.effect.type];
      const done = activity(this.name, order).then(() => this.#open.delete(order));
      // The task's next agent must not start before this one is told to stop.
      if (order.effect.type === 'stopAgent') await done;
      else this.#watch(done);
    }
  }

  #activities(): OwnActivities {
    return proxyActivities<OwnActivities>({
      ...ONCE,
      taskQueue: this.#queue,
      scheduleToStartTimeout: 2 * HEARTBEAT_TIMEOUT_MS,
    });
  }

  #watch(work: Promise<unknown>): void {
    work.catch((error: unknown) => this.#end(causeOf(error)));
  }

  #end(cause?: ApplicationFailure): void {
    this.ending ??= { stuck: cause?.type === STUCK ? cause.message : undefined };
  }
}

function wasNeverTaken(error: unknown): boolean {
  const cause = error instanceof ActivityFailure && error.cause;
  return cause instanceof TimeoutFailure && cause.timeoutType === 'SCHEDULE_TO_START';
}

function causeOf(error: unknown): ApplicationFailure | undefined {
  return error instanceof ActivityFailure && error.cause instanceof ApplicationFailure
    ? error.cause
    : undefined;
}
