import { readdirSync, utimesSync } from 'node:fs';
import path from 'node:path';
import type { FindingView } from '@farero/history';
import { TOKENS, type MockGitHub, type Pull } from '../github/mock/mock-github.ts';
import type { Aim } from './aim.ts';
import { checkReviews } from './checks/findings.ts';
import type { Site } from './site.ts';
import { requireSound, type Trial } from './trial.ts';

const CREATE = 'pulls/create-review';
const LIST = 'pulls/list-reviews';

/** Kills and repeats `runs post`. */
export async function postReview(
  trial: Trial,
  github: MockGitHub,
  pull: Pull & { url: string },
  findings: FindingView[],
): Promise<void> {
  const args = ['runs', 'post', 'last', '--pr', pull.url];
  const env = { ...github.env, GH_TOKEN: TOKENS.reviewer };
  const sabotage = new Sabotage(trial, github, pull);
  while (trial.triesLeft('post') > 0) {
    if ((await trial.run(args, { aim: sabotage.aim(), env })) !== undefined) break;
    if (!sabotage.hasReviewPending) skipWaitForReview(trial.site);
  }
  await trial.complete(args, env);
  sabotage.storePending();
  requireSound([...github.violations, ...checkReviews(pull.reviews, findings)]);
}

/** Stands between the command and the mock, and chooses the request at which it is killed. */
class Sabotage {
  readonly #trial: Trial;
  readonly #pull: Pull;
  /** The next kill's request, and what becomes of it if it is the review. */
  #target: { operation: string; fate: 'lost' | 'done' | 'late'; reach: () => void } | undefined;
  #pending: (() => unknown) | undefined;

  constructor(trial: Trial, github: MockGitHub, pull: Pull) {
    this.#trial = trial;
    this.#pull = pull;
    github.intercept = ({ operation }, proceed) => {
      const target = this.#target;
      if (operation === target?.operation) {
        this.#target = undefined;
        target.reach();
        if (operation !== CREATE) return proceed();
        if (target.fate === 'done') proceed();
        if (target.fate === 'late') this.#pending = proceed;
        // The command gets no answer before its kill.
        return new Promise(() => undefined);
      }
      const reply = proceed();
      // The worst moment for a slow GitHub to store a review is just after the repeat has looked for it.
      if (operation === LIST) this.storePending();
      return reply;
    };
  }

  /** Whether the mock has a review that it has yet to store. */
  get hasReviewPending(): boolean {
    return this.#pending !== undefined;
  }

  storePending(): void {
    this.#pending?.();
    this.#pending = undefined;
  }

  /** The last kill comes at the review itself. One that stores it leaves those after it little to cut short. */
  aim(): Aim {
    const { random } = this.#trial;
    const isSent = this.#pull.reviews.length > 0 || this.hasReviewPending;
    const isLast = this.#trial.triesLeft('post') === 1;
    const operations = isSent
      ? ['pulls/get']
      : isLast
        ? [CREATE]
        : ['pulls/get', LIST, 'pulls/list-files', CREATE];
    const operation = operations[random(0, operations.length - 1)] ?? CREATE;
    const fate = (['lost', 'done', 'late'] as const)[isLast ? random(0, 2) : 0] ?? 'lost';
    return {
      phase: 'post',
      reached: () => new Promise<void>((reach) => (this.#target = { operation, fate, reach })),
      delayMs: random(0, 20),
      landed: () => (operation === CREATE ? `review ${fate}` : operation),
    };
  }
}

/** A repeat waits 30 seconds for a review that got no answer. This spares it that, where the mock will never store one. */
function skipWaitForReview({ home }: Site): void {
  const scratch = path.join(home, 'scratch');
  for (const name of readdirSync(scratch))
    if (name.endsWith('.sent')) utimesSync(path.join(scratch, name), 0, 0);
}
