import { AgentError } from '@farero/agents';
import { FareroError, headOf, messageOf, tailOf } from '@farero/base';
import type { Workspace } from '@farero/sandbox';
import { cloneOwners, findTask, type Caller } from '@farero/workflows';
import type { RunClones } from './run-clones.ts';
import { runShell, type ShellHost } from './shell.ts';
import { type WriterClone, type CloneSource } from './writer-clone.ts';

const QUOTED_HEAD = 600;
const QUOTED_TAIL = 1400;

export type TaskClonesHost = ShellHost & { clones: RunClones };

/** Opens the files that one attempt works on: the run's workspace, or a writer's clone of it. */
export class TaskClones {
  readonly #host: TaskClonesHost;
  readonly #caller: Caller;
  /** Each is a clone of the one before it, and the first is a clone of the workspace. The task works in the last. */
  readonly #chain: WriterClone[] = [];
  /** The last of the chain, if it belongs to this task and not to an ancestor. */
  readonly #own: WriterClone | undefined;
  /** The conversations whose clones it has acquired, nearest first. */
  readonly #acquired: string[] = [];

  constructor(host: TaskClonesHost, { task, attempt }: Caller) {
    const { plan, state } = host.run;
    const owners = cloneOwners(plan, state.tasks);
    this.#host = host;
    this.#caller = { task, attempt };
    for (let owner = owners.get(task); owner; owner = owners.get(owner.parent)) {
      this.#chain.unshift(host.clones.acquire(owner));
      this.#acquired.push(owner.conversation);
    }
    this.#own = owners.get(task) === findTask(state, task) ? this.#chain.at(-1) : undefined;
    if (host.clones.shared) this.#chain.unshift(host.clones.shared);
  }

  async open(signal: AbortSignal): Promise<Workspace> {
    let source: CloneSource = { workspace: this.#host.run.plan.workspace };
    try {
      for (const clone of this.#chain)
        source = await clone.open(source, (made, { again }) => this.#setUp(made, again, signal));
    } catch (error) {
      throw error instanceof FareroError ? setupFailure(error) : error;
    }
    return source.workspace;
  }

  /** Call it after each turn, so that a report never arrives before the work that it describes. */
  async save({ mayWrite }: { mayWrite: boolean }): Promise<void> {
    const { clones } = this.#host;
    if (this.#own) await clones.save(this.#own, this.#caller.task);
    // On one machine the shared clone outlasts a crash, so there it is saved only when the run ends.
    else if (mayWrite && clones.isOnWorker) await clones.saveShared();
  }

  /** Call it once the attempt's processes are gone. */
  async release(): Promise<void> {
    for (const conversation of this.#acquired.splice(0)) await this.#host.clones.release(conversation);
  }

  async #setUp(workspace: Workspace, again: boolean, signal: AbortSignal): Promise<void> {
    const { setup: command } = this.#host.run.plan;
    if (command === undefined) return;
    const { failure, output } = await runShell(
      this.#host,
      { purpose: 'setup', command, workspace, caller: this.#caller },
      signal,
    );
    // A second setup may fail on the agent's own changes, so the agent must get its turn to mend them.
    if (failure === undefined || again) return;
    const message = `The setup command ${failure}.\n${bothEndsOf(output)}`.trim();
    throw new AgentError({ kind: 'setup-failed', message });
  }
}

/** Some programs give the cause last. Others, such as npm, give it first and then print their usage. */
function bothEndsOf(output: string): string {
  if (output.length <= QUOTED_HEAD + QUOTED_TAIL) return output;
  return `${headOf(output, QUOTED_HEAD)}\n${tailOf(output, QUOTED_TAIL)}`;
}

/** Makes an error fail only the attempt whose workspace could not be prepared, and not the whole run. */
export function setupFailure(cause: unknown): AgentError {
  return new AgentError({ kind: 'setup-failed', message: messageOf(cause) }, undefined, { cause });
}
