import { AgentError } from '@farero/agents';
import { FareroError, tailOf } from '@farero/base';
import type { Workspace } from '@farero/sandbox';
import { cloneOwners, findTask, type Caller, type LiveTask } from '@farero/workflows';
import type { Host } from '../host/host.ts';
import { runShell } from './shell.ts';
import { memberClone, recordWork, runClone, saveRunClone } from './work.ts';
import type { CloneSource, WriterClone } from './writer-clone.ts';

const OUTPUT_QUOTED = 2000;

/** For each member's clone, by conversation: how many attempts need it, and its owner's latest task. */
type CloneUsers = Map<string, { count: number; task: string }>;

const usersByHost = new WeakMap<Host, CloneUsers>();

/** The files that a task works on: the run's workspace, or a writer's clone of it. */
export class TaskClones {
  readonly #host: Host;
  readonly #caller: Caller;
  /** Each is a clone of the one before it, and the first of the workspace. */
  readonly #clones: WriterClone[];
  readonly #own: WriterClone | undefined;
  /** The members whose clones it needs, nearest first. */
  readonly #owners: LiveTask[] = [];
  readonly #users: CloneUsers;

  constructor(host: Host, { task, attempt }: Caller) {
    const { plan, state } = host.run;
    const owners = cloneOwners(plan, state.tasks);
    this.#host = host;
    this.#caller = { task, attempt };
    this.#users = usersByHost.get(host) ?? (new Map() as CloneUsers);
    usersByHost.set(host, this.#users);
    const clones: WriterClone[] = [];
    for (let owner = owners.get(task); owner; owner = owners.get(owner.parent)) {
      clones.unshift(memberClone(host, owner.conversation));
      this.#owners.push(owner);
      const count = (this.#users.get(owner.conversation)?.count ?? 0) + 1;
      this.#users.set(owner.conversation, { count, task: owner.id });
    }
    this.#own = owners.get(task) === findTask(state, task) ? clones.at(-1) : undefined;
    this.#clones = [runClone(host) ?? [], clones].flat();
  }

  async enter(signal: AbortSignal): Promise<Workspace> {
    let place: CloneSource = { workspace: this.#host.run.plan.workspace };
    try {
      for (const clone of this.#clones)
        place = await clone.open(place, (made, { again }) => this.#setUp(made, again, signal));
    } catch (error) {
      throw error instanceof FareroError
        ? new AgentError({ kind: 'setup-failed', message: error.message }, undefined, { cause: error })
        : error;
    }
    return place.workspace;
  }

  /** After each turn, so that a report never arrives before the work that it speaks of. */
  async save({ mayWrite }: { mayWrite: boolean }): Promise<void> {
    if (this.#own) await recordWork(this.#host, this.#own, this.#caller.task);
    // On one machine the run's clone outlasts a crash, and is saved only at the end.
    else if (mayWrite && this.#host.shipper) await saveRunClone(this.#host);
  }

  /** Call it once the attempt's processes are gone. The last to leave the clone of a finished task parks it. */
  async leave(): Promise<void> {
    const host = this.#host;
    for (const { conversation } of this.#owners.splice(0)) {
      const users = this.#users.get(conversation);
      if (users === undefined || --users.count > 0) continue;
      this.#users.delete(conversation);
      const isIdle = (): boolean =>
        host.run.state.ending === undefined &&
        !this.#users.has(conversation) &&
        !host.run.state.tasks.some((task) => task.conversation === conversation);
      if (!isIdle()) continue;
      const clone = memberClone(host, conversation);
      try {
        const work = await recordWork(host, clone, users.task);
        if (work && !work.unsaved) await clone.park(work, isIdle);
      } catch (error) {
        // It costs only space: the run's end deals with the clone.
        host.log.warn({ err: error }, 'could not park a private clone');
      }
    }
  }

  async #setUp(clone: Workspace, again: boolean, signal: AbortSignal): Promise<void> {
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
    // The agent's own changes may be what it fails on, and the agent is the one to mend them.
    if (failure === undefined || again) return;
    const message = `The setup command ${failure}.\n${tailOf(output, OUTPUT_QUOTED)}`.trim();
    throw new AgentError({ kind: 'setup-failed', message });
  }
}
