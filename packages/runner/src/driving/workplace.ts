import { AgentError } from '@farero/agents';
import { FareroError, tailOf } from '@farero/base';
import type { Workspace } from '@farero/sandbox';
import { cloneOwners, findTask, type Caller } from '@farero/workflows';
import type { Host } from './host.ts';
import { runShell } from './shell.ts';
import { memberClone, recordWork, runClone, saveRunClone } from './work.ts';
import type { WriterClone } from './writer-clone.ts';

const OUTPUT_QUOTED = 2000;

/** The files that a task works on: the run's workspace, or a writer's clone of it. */
export class Workplace {
  readonly #host: Host;
  readonly #caller: Caller;
  /** Each is a clone of the one before it, and the first of the workspace. */
  readonly #clones: WriterClone[];
  readonly #own: WriterClone | undefined;

  constructor(host: Host, { task, attempt }: Caller) {
    const { plan, state } = host.run;
    const owners = cloneOwners(plan, state.tasks);
    this.#host = host;
    this.#caller = { task, attempt };
    const clones: WriterClone[] = [];
    for (let owner = owners.get(task); owner; owner = owners.get(owner.parent)) {
      clones.unshift(memberClone(host, owner.conversation));
    }
    this.#own = owners.get(task) === findTask(state, task) ? clones.at(-1) : undefined;
    this.#clones = [runClone(host) ?? [], clones].flat();
  }

  async enter(signal: AbortSignal): Promise<Workspace> {
    let place: Workspace = this.#host.run.plan.workspace;
    try {
      for (const clone of this.#clones) place = await clone.open(place, (made) => this.#setUp(made, signal));
    } catch (error) {
      throw error instanceof FareroError
        ? new AgentError({ kind: 'setup-failed', message: error.message }, undefined, { cause: error })
        : error;
    }
    return place;
  }

  /** After each turn, so that a report never arrives before the work that it speaks of. */
  async save({ mayWrite }: { mayWrite: boolean }): Promise<void> {
    if (this.#own) await recordWork(this.#host, this.#own, this.#caller.task);
    // On one machine the run's clone outlasts a crash, and is saved only at the end.
    else if (mayWrite && this.#host.shipper) await saveRunClone(this.#host);
  }

  async #setUp(clone: Workspace, signal: AbortSignal): Promise<void> {
    const { setup } = this.#host.run.plan;
    if (setup === undefined) return;
    const { failure, output } = await runShell(
      this.#host,
      { purpose: 'setup', command: setup, workspace: clone, caller: this.#caller },
      signal,
    );
    const status = failure === undefined ? 'completed' : 'failed';
    this.#host.note(this.#caller, {
      type: 'tool',
      title: `setup: ${setup}`,
      kind: 'execute',
      status,
      output,
    });
    if (failure === undefined) return;
    const message = `The setup command ${failure}.\n${tailOf(output, OUTPUT_QUOTED)}`.trim();
    throw new AgentError({ kind: 'setup-failed', message });
  }
}
