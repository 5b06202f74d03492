import { mkdir, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import {
  AgentError,
  offlineProvider,
  simulateProvider,
  type ConversationOptions,
  type Provider,
} from '@farero/agents';
import { messageOf } from '@farero/base';
import { createPrivateClone, workspaceConfinement, type Confinement, type Workspace } from '@farero/sandbox';
import { runFolder } from '@farero/store';
import { delegatesOf, isWatched, roleOf, ROOT_TASK, type PlanRole, type Turn } from '@farero/workflows';
import type { TaskServers } from '../servers/task-servers.ts';
import type { Host } from './host.ts';
import { Sentry } from './sentry.ts';
import { Workplace } from './workplace.ts';

type LaunchOptions = Pick<ConversationOptions, 'provider' | 'cwd' | 'env' | 'stateDir' | 'confinement'>;

/** Where an attempt works, and what it can reach from there. */
export class Station {
  readonly #host: Host;
  readonly #turn: Turn;
  readonly #role: PlanRole;
  /** Lasts as long as the conversation. Agents find their sessions by working folder, so a clone's path does too. */
  readonly #folder: string;
  /** Only for a read-only role at level `copy`, which works in a private clone. */
  readonly #sentry: Sentry | undefined;
  readonly #workplace: Workplace;
  #isEntered = false;
  #original: Workspace;
  #workspace: Workspace;

  constructor(host: Host, first: Turn) {
    this.#host = host;
    this.#turn = first;
    this.#role = roleOf(host.run.plan, first.role);
    const { id, plan } = host.run;
    const began = first.task === ROOT_TASK ? (plan.continues?.origin ?? id) : id;
    this.#folder = path.join(runFolder(host.engine.home, began), first.conversation);
    this.#workplace = new Workplace(host, first);
    this.#workspace = this.#original = plan.workspace;
    this.#sentry = isWatched(this.#role)
      ? new Sentry(host, first.task, path.join(this.#folder, 'snapshots'))
      : undefined;
  }

  /** The files that the task is about. Known from the first turn on, as is `workspace`. */
  get original(): Workspace {
    return this.#original;
  }

  /** Where the agent works: `original`, or a watched copy of it. */
  get workspace(): Workspace {
    return this.#workspace;
  }

  async beginTurn(signal: AbortSignal): Promise<void> {
    if (!this.#isEntered) {
      this.#isEntered = true;
      this.#original = await this.#workplace.enter(signal);
      await this.leave();
      this.#workspace = this.#sentry ? await this.#clone() : this.#original;
    }
    await this.#look({ beforeTurn: true });
  }

  async endTurn(): Promise<void> {
    await this.#look({ beforeTurn: false });
    await this.#workplace.save({ mayWrite: !this.#role.readOnly });
  }

  /** Also clears up after an owner that died here. */
  async leave(): Promise<void> {
    if (this.#sentry === undefined) return;
    await this.#sentry.finish();
    // An agent may have left files that cannot be removed. They cost space, and nothing else.
    await rm(path.join(this.#folder, 'clone'), { recursive: true, force: true }).catch((error: unknown) => {
      this.#host.log.warn({ err: error }, 'could not remove a private clone');
    });
  }

  async launchOptions(): Promise<LaunchOptions> {
    const { task, model } = this.#turn;
    const { mergeBase } = this.#host.run.plan.workspace;
    const stateDir = path.join(this.#folder, 'state', model.provider);
    return {
      provider: await this.#provider(),
      cwd: this.#workspace.path,
      stateDir,
      env: {
        FARERO_ROLE: this.#role.selector,
        FARERO_TASK: task,
        FARERO_STATE_DIR: stateDir,
        ...(mergeBase && { FARERO_BASE: mergeBase }),
      },
      confinement: this.#confinement(),
    };
  }

  /** Starts the role's MCP servers. Most roles have none, and the MCP client is slow to load. */
  async startServers(signal: AbortSignal, warn: (text: string) => void): Promise<TaskServers | undefined> {
    if (!this.#role.servers?.some(({ withheld }) => withheld === undefined)) return undefined;
    const { engine, kit, run } = this.#host;
    const { TaskServers } = await import('../servers/task-servers.ts');
    return TaskServers.start(this.#role, {
      home: engine.home,
      kit,
      workspace: this.#workspace.path,
      confinement: this.#confinement(),
      output: this.#browserFolder(),
      patienceMs: run.state.limits.idleTimeoutMs,
      signal,
      warn,
    });
  }

  async #look(moment: { beforeTurn: boolean }): Promise<void> {
    await this.#sentry?.look({ clone: this.#workspace, workspace: this.#original }, moment);
  }

  async #clone(): Promise<Workspace> {
    try {
      return await createPrivateClone(this.#original, path.join(this.#folder, 'clone'), {
        exclude: [this.#host.engine.home.folder],
      });
    } catch (error) {
      throw new AgentError({ kind: 'setup-failed', message: messageOf(error) });
    }
  }

  #confinement(): Confinement | undefined {
    if (this.#role.enforcement !== 'os') return undefined;
    const { engine, run, kit } = this.#host;
    const mayWrite = !this.#role.readOnly;
    const { writable, readable } = workspaceConfinement(this.#workspace, { writable: mayWrite });
    return {
      writable: [...writable, ...(mayWrite ? run.plan.writable : [])],
      readable: [
        ...readable,
        ...kit.packages.map(({ pinned }) => pinned.folder),
        this.#scriptFile(),
        this.#browserFolder(),
      ],
      hidden: [engine.home.folder],
    };
  }

  async #provider(): Promise<Provider> {
    const { provider: name, model, effort } = this.#turn.model;
    const { plan } = this.#host.run;
    if (plan.simulate === undefined) return this.#host.kit.providers.get(name) ?? offlineProvider();
    const standIn = { model, effort, alone: delegatesOf(plan, this.#role.selector).length === 0 };
    if (plan.simulate.script === undefined) return simulateProvider(standIn);
    await mkdir(this.#folder, { recursive: true, mode: 0o700 });
    await writeFile(this.#scriptFile(), plan.simulate.script);
    return simulateProvider({ ...standIn, script: this.#scriptFile() });
  }

  /** The agent can only read it: if it could put a link here, the next browser would write wherever that leads. */
  #browserFolder(): string {
    return path.join(this.#folder, 'browser');
  }

  #scriptFile(): string {
    return path.join(this.#folder, 'script.json');
  }
}
