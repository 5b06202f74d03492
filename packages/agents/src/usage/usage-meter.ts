import { addUsage, estimateCost, estimatedPart, NO_USAGE, type Usage } from '@farero/workflows';
import type { Cost, SessionUpdate, Tokens } from '../acp/schemas.ts';
import type { ConversationOptions } from '../conversation.ts';
import { readAnswerHistory, writeAnswerHistory } from './answer-history.ts';
import { AnswerTokens } from './answer-tokens.ts';
import { requestIn, type Metering, type ModelRequest } from './metering.ts';
import { RelayedTokens } from './relayed-tokens.ts';
import { RunningCost } from './running-cost.ts';
import {
  addCounts,
  countByTotal,
  countOfAcp,
  countOfUsage,
  subtractCounts,
  isEmpty,
  NO_TOKENS,
  usageOfCount,
  type TokenCount,
} from './token-count.ts';

/** How long the usage of what looks like a turn's last request waits for the turn to end. */
const REPORT_GRACE_MS = 5000;

const NEW_TURN = {
  hasCost: false,
  reportedZeroCost: false,
  ranToEnd: false,
  /** Whether the agent has written or called a tool since its last figures. */
  hasUncountedWork: false,
  endsInText: false,
};

type Options = Pick<
  ConversationOptions,
  'provider' | 'model' | 'price' | 'resumedUsage' | 'tokensFile' | 'onUsage'
>;

/**
 * Works out what one process spends from three sources: its model requests, the tokens in each prompt's response, and
 * its running total of cost. Tokens count once, from whichever source has them first, and get an estimated cost. For
 * example, requests of 100 and 50 tokens and then a response with 160 are reported as 100, 50 and 10. A cost that the
 * agent reports later replaces those estimates. What the key relay sees beyond all that counts too.
 */
export class UsageMeter {
  readonly #options: Options;
  readonly #metering: Metering | undefined;
  readonly #runningCost: RunningCost;
  readonly #answers: AnswerTokens;
  readonly #relayed = new RelayedTokens();
  /** Absent if it is known how the agent counts. */
  readonly #tokensFile: string | undefined;
  #tokens = { ofRequests: NO_TOKENS, counted: NO_TOKENS };
  /** The estimates that the next reported cost replaces. */
  #estimates = NO_USAGE;
  /** A resumed agent's first total may or may not include earlier processes, so it is only a cap on the estimates. */
  #distrustsNextTotal: boolean;
  #pricesRequests = false;
  #wasPrompted = false;
  #hasReported = false;
  #turn = { ...NEW_TURN };
  #pending: Usage[] = [];
  #flushTimer: NodeJS.Timeout | undefined;

  constructor(options: Options, metering: Metering | undefined, resumed: boolean) {
    const earlier = (resumed ? options.resumedUsage : undefined) ?? NO_USAGE;
    this.#options = options;
    this.#metering = metering;
    this.#runningCost = new RunningCost((earlier.cost ?? 0) - estimatedPart(earlier));
    // The agents that have a profile are known to count by turn.
    const tokenTotals = options.provider.tokenTotals ?? (metering && 'turn');
    const file = (this.#tokensFile = tokenTotals === undefined ? options.tokensFile : undefined);
    if (file && !resumed) writeAnswerHistory(file, undefined);
    this.#answers = new AnswerTokens(
      tokenTotals,
      countOfUsage(earlier),
      file ? readAnswerHistory(file) : undefined,
    );
    this.#distrustsNextTotal = resumed && metering !== undefined;
  }

  beginTurn(): void {
    // Requests recorded before the first prompt are a loaded session's history, so they are discarded.
    if (!this.#wasPrompted) this.#metering?.drain?.();
    this.#wasPrompted = true;
    this.#turn = { ...NEW_TURN };
  }

  onPrompt(text: string): void {
    this.#answers.onPrompt(text);
  }

  onNotification(method: string, params: unknown): void {
    if (!this.#wasPrompted) return;
    for (const request of this.#metering?.onNotification(method, params) ?? []) this.#countRequest(request);
  }

  onRelayed(tokens: TokenCount): void {
    if (!this.#wasPrompted || isEmpty(tokens)) return;
    this.#relayed.add(tokens);
    const missing = this.#relayed.takeMissing(this.#tokens.counted);
    if (!isEmpty(missing)) this.#report(this.#estimate(missing, true), false);
  }

  onUpdate(update: SessionUpdate): void {
    const request = this.#metering === undefined && this.#wasPrompted ? requestIn(update) : undefined;
    if (request) {
      this.#countRequest(request);
      return;
    }
    this.#answers.onUpdate(update);
    const kind = update.sessionUpdate;
    if (kind === 'usage_update') this.#countTotal(update.cost);
    if (kind !== 'agent_message_chunk' && kind !== 'tool_call') return;
    this.#turn.hasUncountedWork = true;
    this.#turn.endsInText = kind === 'agent_message_chunk';
    if (kind === 'tool_call') this.#flush();
  }

  onAnswer(answer: { stopReason: string; usage?: Tokens | null }): void {
    const { stopReason, usage: tokens } = answer;
    this.#drain();
    this.#turn.ranToEnd = stopReason !== 'cancelled';
    if (tokens) {
      const countOf = this.#metering ? countOfAcp : countByTotal;
      const count = this.#metering?.countOf?.(tokens, answer) ?? countOf(tokens);
      const rest = this.#takeUncounted(this.#answers.add(count));
      if (this.#tokensFile) writeAnswerHistory(this.#tokensFile, this.#answers.history);
      if (this.#metering?.precedesAnswer) this.#tokens.ofRequests = this.#tokens.counted;
      // A cost that was reported in this turn is the cost of these tokens.
      if (!isEmpty(rest)) this.#report(this.#turn.hasCost ? usageOfCount(rest) : this.#estimate(rest, false));
    }
    this.#flush();
  }

  /** Call it even if the turn failed. */
  endTurn(): void {
    this.#drain();
    this.#countUnreported();
    if (this.#turn.reportedZeroCost) this.#pending.push({ ...NO_USAGE, cost: 0, costSource: 'reported' });
    if (this.#options.price && this.#leftWorkUncounted())
      this.#pending.push({ ...NO_USAGE, partialCost: true });
    this.#flush();
  }

  #countUnreported(): void {
    this.#relayed.endTurn();
    const missing = this.#relayed.takeMissing(this.#tokens.counted);
    const { hasCost } = this.#turn;
    if (!isEmpty(missing)) this.#report(hasCost ? usageOfCount(missing) : this.#estimate(missing, false));
    if (!hasCost) return;
    // The reported cost has replaced every estimate, also those of the requests that it does not cover.
    const unpriced = this.#relayed.takeUnpriced();
    if (isEmpty(unpriced)) return;
    const { cost, costSource, estimatedCost, assumedCost } = this.#price(unpriced, false);
    this.#report({ ...NO_USAGE, cost, costSource, estimatedCost, assumedCost });
  }

  #leftWorkUncounted(): boolean {
    const { hasCost, ranToEnd, hasUncountedWork } = this.#turn;
    if (!hasUncountedWork) return false;
    if (this.#metering) return !ranToEnd && this.#metering.waitsForTools === true;
    // An agent that never reports usage has a null cost, which already means unknown.
    return !ranToEnd || (this.#hasReported && !hasCost);
  }

  #drain(): void {
    for (const request of this.#metering?.drain?.() ?? []) this.#countRequest(request);
  }

  #countRequest({ tokens, cost, isLast }: ModelRequest): void {
    this.#pricesRequests ||= cost !== undefined;
    this.#tokens.ofRequests = addCounts(this.#tokens.ofRequests, tokens);
    const count = this.#takeUncounted(this.#tokens.ofRequests);
    if (isEmpty(count)) return;
    // If a part was counted in advance, that part has a cost already.
    const usage: Usage =
      cost && isEmpty(subtractCounts(tokens, count))
        ? { ...usageOfCount(count), cost, costSource: 'reported' }
        : this.#estimate(count, true);
    this.#report(usage, isLast);
  }

  #countTotal(cost: Cost | null | undefined): void {
    if (cost?.currency.toUpperCase() !== 'USD' || this.#pricesRequests) return;
    const spent = this.#runningCost.advance(cost.amount);
    if (!this.#wasPrompted) return;
    this.#turn.reportedZeroCost = cost.amount === 0;
    // An agent with no price for its model reports zero, which must not take the place of an estimate.
    if (spent === 0) return;
    const { estimatedCost = 0, assumedCost = 0 } = this.#estimates;
    const isTrusted = !this.#distrustsNextTotal || this.#estimates.cost === null;
    const replaces = isTrusted || cost.amount < estimatedCost;
    [this.#estimates, this.#distrustsNextTotal, this.#turn.hasCost] = [NO_USAGE, false, replaces];
    if (!replaces) return;
    // An untrusted total may be above what was spent, so it still counts as an estimate.
    const [amount, stillEstimated] = isTrusted ? [spent, 0] : [cost.amount, cost.amount];
    this.#report({
      ...NO_USAGE,
      cost: amount - estimatedCost,
      costSource: 'reported',
      ...(estimatedCost > 0 && { estimatedCost: stillEstimated - estimatedCost }),
      ...(assumedCost > 0 && { assumedCost: -assumedCost }),
    });
  }

  /** The part of one source's total that has not been counted from another. */
  #takeUncounted(total: TokenCount): TokenCount {
    const count = subtractCounts(total, this.#tokens.counted);
    this.#tokens.counted = addCounts(this.#tokens.counted, count);
    return this.#relayed.takeUncounted(count);
  }

  /** Prices tokens, until a reported cost replaces that. */
  #estimate(count: TokenCount, isOneRequest: boolean): Usage {
    const usage = this.#price(count, isOneRequest);
    this.#estimates = addUsage(this.#estimates, usage);
    return usage;
  }

  #price(count: TokenCount, isOneRequest: boolean): Usage {
    const { price, model } = this.#options;
    const usage = usageOfCount(count);
    return price ? estimateCost(usage, price, { isOneRequest, fast: model.fast }) : usage;
  }

  /**
   * Usage that passes a limit stops the turn, which would lose a report that the agent has just written. So usage that
   * may be the turn's last is held until the turn ends or a tool is called.
   */
  #report(usage: Usage, mayBeLast = this.#turn.endsInText): void {
    this.#hasReported = true;
    this.#turn.hasUncountedWork = false;
    this.#pending.push(usage);
    if (mayBeLast) this.#flushTimer ??= setTimeout(() => this.#flush(), REPORT_GRACE_MS).unref();
    else this.#flush();
  }

  #flush(): void {
    clearTimeout(this.#flushTimer);
    this.#flushTimer = undefined;
    for (const usage of this.#pending.splice(0)) this.#options.onUsage(usage);
  }
}
