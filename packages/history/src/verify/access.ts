import { isDeepStrictEqual } from 'node:util';
import { plural } from '@farero/base';
import { confirmsModel, formatModelChoice, type ResolvedModel } from '@farero/roles';
import { roleOf, type LiveTask, type Plan, type RunEvent, type Violation } from '@farero/workflows';
import type { CheckResult } from './findings.ts';

/** Checks that each attempt stayed within what the plan gave its role. */
export class AccessCheck {
  readonly #plan: Plan;
  readonly #result: CheckResult;
  /** The number of attempts with each access. */
  readonly #attempts = new Map<string, number>();
  #unattributed = 0;

  constructor(plan: Plan, result: CheckResult) {
    this.#plan = plan;
    this.#result = result;
  }

  /** `task` is the event's task as it was before the event, or for a new task its parent. */
  check(event: RunEvent, task: LiveTask | undefined): void {
    if (event.type === 'violation.recorded') this.#checkViolation(event);
    if (task === undefined) return;
    if (event.type === 'task.created') this.#checkDelegation(task, event.role);
    if (event.type === 'attempt.started') this.#checkAttempt(task, event.model);
    if (event.type === 'attempt.connected' && event.confirmedModel !== null) {
      const asked = task.attempt?.model.model ?? '';
      if (!confirmsModel(asked, event.confirmedModel))
        this.#result.fail(`${task.id} asked for ${asked}, and went on with ${event.confirmedModel}.`);
    }
  }

  finish(): void {
    const levels = [...this.#attempts].map(([access, count]) => `${plural(count, 'attempt')} ${access}`);
    const caveat = `${plural(this.#unattributed, 'change')} to the workspace that a writer may have made`;
    this.#result.finish(
      `${levels.join('; ') || 'no attempt'}; ${this.#unattributed > 0 ? caveat : 'no violation'}`,
    );
  }

  #checkAttempt({ id, role, maker }: LiveTask, model: ResolvedModel): void {
    const { models, readOnly, enforcement } = roleOf(this.#plan, role);
    const access = `${readOnly ? 'read-only' : 'with writes'} at level ${enforcement}`;
    this.#attempts.set(access, (this.#attempts.get(access) ?? 0) + 1);
    const chain = models.filter((planned) => maker === undefined || planned.maker === maker);
    if (chain.some((planned) => isDeepStrictEqual(planned, model))) return;
    this.#result.fail(`${id} ran on ${formatModelChoice(model)}, which is not in the chain of ${role}.`);
  }

  #checkDelegation(parent: LiveTask, role: string): void {
    const isReadOnlyMember = parent.parent !== undefined && roleOf(this.#plan, parent.role).readOnly;
    if (isReadOnlyMember && !roleOf(this.#plan, role).readOnly)
      this.#result.fail(`Read-only ${parent.id} delegated to ${role}, which may write.`);
  }

  #checkViolation({ task, where, files, writers }: Violation): void {
    if (where === 'clone')
      this.#result.fail(`Read-only ${task} changed its private clone: ${files.join(', ')}`);
    else if (writers.length > 0) this.#unattributed++;
    else this.#result.fail(`The workspace changed while read-only ${task} worked: ${files.join(', ')}`);
  }
}
