import { headOf, messageOf, plural } from '@farero/base';

export interface RunCheck {
  name: 'plan' | 'journal' | 'texts' | 'revisions' | 'replay' | 'projections' | 'access' | 'independence';
  /** A check is `skipped` only if another has failed. */
  status: 'ok' | 'failed' | 'skipped';
  /** What was confirmed, how much is wrong, or why it was skipped. */
  detail: string;
  /** The first few things that are wrong. */
  problems: string[];
}

const MAX_PROBLEMS = 10;
const MAX_PROBLEM_LENGTH = 400;

/** What one check has found so far. */
export class CheckResult {
  readonly #name: RunCheck['name'];
  readonly #problems: string[] = [];
  #count = 0;
  #confirmed: string | undefined;

  constructor(name: RunCheck['name']) {
    this.#name = name;
  }

  get failed(): boolean {
    return this.#count > 0;
  }

  fail(problem: string): void {
    if (this.#count++ < MAX_PROBLEMS) this.#problems.push(headOf(problem, MAX_PROBLEM_LENGTH));
  }

  /** Marks the check as complete. `confirmed` is its detail, unless something failed. */
  finish(confirmed: string): void {
    this.#confirmed = confirmed;
  }

  /** An edited record can have any shape, so whatever `work` throws is a problem. */
  guard<T>(subject: string, work: () => T): T | undefined {
    try {
      return work();
    } catch (error) {
      this.fail(`${subject}: ${messageOf(error)}`);
      return undefined;
    }
  }

  toCheck(): RunCheck {
    const [name, problems] = [this.#name, this.#problems];
    if (this.failed) return { name, status: 'failed', detail: plural(this.#count, 'problem'), problems };
    if (this.#confirmed !== undefined) return { name, status: 'ok', detail: this.#confirmed, problems };
    return { name, status: 'skipped', detail: 'it needs what failed above', problems };
  }
}
