import { memoize, plural } from '@farero/base';
import { isRoutingAlias, sameModel } from '@farero/roles';
import type { LiveTask, Plan, RunEvent } from '@farero/workflows';
import type { CheckResult } from './findings.ts';

/** Checks that independent roles shared no model, of those they asked for and those their agents confirmed. */
export class IndependenceCheck {
  readonly #plan: Plan;
  readonly #result: CheckResult;
  /** By role, the makers of its models by their names. */
  readonly #used = new Map<string, Map<string, string | undefined>>();
  #unconfirmed = 0;

  constructor(plan: Plan, result: CheckResult) {
    this.#plan = plan;
    this.#result = result;
  }

  check(event: RunEvent, task: LiveTask | undefined): void {
    if (task === undefined) return;
    if (event.type === 'attempt.started') {
      const { model, maker, provider } = event.model;
      // The simulated agent gives its own name for a maker that is not known.
      this.#recordModel(task.role, model, this.#plan.simulate && maker === provider ? undefined : maker);
    }
    if (event.type !== 'attempt.connected') return;
    if (event.confirmedModel === null || isRoutingAlias(event.confirmedModel)) this.#unconfirmed++;
    else this.#recordModel(task.role, event.confirmedModel, undefined);
  }

  finish(): void {
    const { roles, independence } = this.#plan;
    const pairs = roles.flatMap(({ selector, independentFrom }) =>
      independentFrom
        .filter((otherRole) => selector < otherRole)
        .map((otherRole) => [selector, otherRole] as const),
    );
    for (const [role, otherRole] of pairs) this.#compare(role, otherRole);
    const caveat =
      this.#unconfirmed > 0 ? `; ${plural(this.#unconfirmed, 'attempt')} confirmed no model` : '';
    this.#result.finish(
      pairs.length === 0
        ? 'no role had to be independent'
        : `${plural(pairs.length, 'pair')} of roles shared no ${independence}${caveat}`,
    );
  }

  #recordModel(role: string, model: string, maker: string | undefined): void {
    // The record does not say which model a routing alias stood for.
    if (isRoutingAlias(model)) return;
    const models = memoize(this.#used, role, () => new Map<string, string | undefined>());
    models.set(model, maker ?? models.get(model));
  }

  #compare(role: string, otherRole: string): void {
    for (const [model, maker] of this.#used.get(role) ?? []) {
      for (const [other, otherMaker] of this.#used.get(otherRole) ?? []) {
        const sharesMaker =
          this.#plan.independence === 'maker' && maker !== undefined && maker === otherMaker;
        if (!sharesMaker && !sameModel(model, other)) continue;
        this.#result.fail(
          `${role} ran on ${model} and ${otherRole} on ${other}, but they must be independent.`,
        );
      }
    }
  }
}
