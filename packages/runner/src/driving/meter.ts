import { own } from '@farero/base';
import type { ResolvedModel } from '@farero/roles';
import { addUsage, NO_USAGE, type Plan, type Usage } from '@farero/workflows';
import { Alarm } from './alarm.ts';

const BATCH_MS = 100;
const PRICED_TOKENS = 1_000_000;

/** Gathers one attempt's usage, and hands it on in batches. */
export class Meter {
  readonly #price: Plan['prices'][string] | undefined;
  readonly #alarm = new Alarm(() => this.flush());
  readonly #record: (usage: Usage) => void;
  #pending: Usage | undefined;
  #reportsCost = false;

  constructor({ prices }: Plan, { provider, model }: ResolvedModel, record: (usage: Usage) => void) {
    this.#price = own(prices, `${provider}/${model}`);
    this.#record = record;
  }

  add(usage: Usage): void {
    this.#reportsCost ||= usage.cost !== null;
    this.#pending = addUsage(this.#pending ?? NO_USAGE, usage);
    if (!this.#alarm.isSet) this.#alarm.set(BATCH_MS);
  }

  /** What has not been handed on yet. It is now the caller's to record. */
  take(): Usage | undefined {
    this.#alarm.clear();
    const usage = this.#pending;
    this.#pending = undefined;
    if (usage === undefined || this.#reportsCost || this.#price === undefined) return usage;
    const dollars =
      (usage.inputTokens ?? 0) * this.#price.input + (usage.outputTokens ?? 0) * this.#price.output;
    return { ...usage, cost: dollars / PRICED_TOKENS, costSource: 'estimated' };
  }

  flush(): void {
    const usage = this.take();
    if (usage !== undefined) this.#record(usage);
  }
}
