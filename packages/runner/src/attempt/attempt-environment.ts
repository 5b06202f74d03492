import { mkdir, rm, writeFile } from 'node:fs/promises';
import type { Socket } from 'node:net';
import path from 'node:path';
import {
  AgentError,
  offlineProvider,
  simulateProvider,
  type ConversationOptions,
  type Provider,
} from '@farero/agents';
import { messageOf } from '@farero/base';
import type { Site } from '@farero/plugins';
import { hasBrowser, loadTaskServers, type TaskServers } from '@farero/providers';
import {
  createPrivateClone,
  explainFailure,
  pickVariables,
  workspaceInside,
  type Confinement,
  type SandboxPolicy,
  type Workspace,
} from '@farero/sandbox';
import { runFolder } from '@farero/store';
import { delegatesOf, isWatched, roleOf, ROOT_TASK, type PlanRole, type Turn } from '@farero/workflows';
import type { Host } from '../host/host.ts';
import type { Place } from '../prompts/access.ts';
import { TaskClones } from '../workspace/task-clones.ts';
import { WriteDetector } from './write-detector.ts';

type LaunchOptions = Pick<
  ConversationOptions,
  'provider' | 'cwd' | 'filesAt' | 'env' | 'stateDir' | 'scratchDir' | 'sandbox' | 'onConfined'
>;

/** Where an attempt works, and what it can reach from there. */
export class AttemptEnvironment {
  readonly #host: Host;
  readonly #turn: Turn;
  readonly #role: PlanRole;
  /** Lasts as long as the conversation. Agents find their sessions by working folder, so a clone's path does too. */
  readonly #folder: string;
  /** Only for a read-only role at level `copy`, which works in a private clone. */
  readonly #writeDetector: WriteDetector | undefined;
  readonly #clones: TaskClones;
  #isEntered = false;
  #original: Workspace;
  #workspace: Workspace;
  /** Absent at level `copy`. */
  #policy: SandboxPolicy | undefined;
  /** Of the agent's latest process. */
  #confinement: Confinement | undefined;

  constructor(host: Host, first: Turn) {
    this.#host = host;
    this.#turn = first;
    this.#role = roleOf(host.run.plan, first.role);
    const { id, plan } = host.run;
    const began = first.task === ROOT_TASK ? (plan.continues?.origin ?? id) : id;
    this.#folder = path.join(runFolder(host.engine.home, began), first.conversation);
    this.#clones = new TaskClones(host, first);
    this.#workspace = this.#original = plan.workspace;
    this.#writeDetector = isWatched(this.#role)
      ? new WriteDetector(host, first.task, path.join(this.#folder, 'snapshots'))
      : undefined;
  }

  /** Where the agent works: the files that the task is about, or a copy of them. Known from the first turn on. */
  get workspace(): Workspace {
    return this.#workspace;
  }

  /** What the agent is told. */
  get place(): Place {
    const { readable } = this.#host.resources.grants;
    return { workspace: this.#workspace, original: this.#original, policy: this.#policy, readable };
  }

  /** Where its package commands run. */
  get site(): Site {
    return { workspace: this.#policy ? this.#original : this.#workspace, policy: this.#policy };
  }

  async beginTurn(signal: AbortSignal): Promise<void> {
    if (!this.#isEntered) {
      this.#isEntered = true;
      this.#original = await this.#clones.enter(signal);
      await this.#clearUp();
      this.#policy = await this.#planSandbox();
      const view = this.#policy?.view;
      const inside = view ? workspaceInside(view, this.#scratchFolder()) : this.#original;
      this.#workspace = this.#writeDetector ? await this.#clone() : inside;
    }
    await this.#look({ beforeTurn: true });
  }

  async endTurn(): Promise<void> {
    await this.#look({ beforeTurn: false });
    await this.#clones.save({ mayWrite: !this.#role.readOnly });
  }

  async leave(): Promise<void> {
    await this.#clearUp();
    await this.#clones.leave();
  }

  /** Also after an owner that died here. */
  async #clearUp(): Promise<void> {
    if (this.#writeDetector === undefined) return;
    await this.#writeDetector.finish();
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
      filesAt: this.#policy && (this.#policy.view?.frozen?.copy ?? this.#original).path,
      stateDir,
      scratchDir: this.#scratchFolder(),
      env: {
        ...pickVariables(process.env, this.#host.resources.grants.passEnv),
        FARERO_ROLE: this.#role.selector,
        FARERO_TASK: task,
        FARERO_STATE_DIR: stateDir,
        ...(mergeBase && { FARERO_BASE: mergeBase }),
      },
      sandbox: this.#policy,
      onConfined: (confinement) => (this.#confinement = confinement),
    };
  }

  /** What the sandbox may have to do with a failure of the agent. Empty if nothing suggests so. */
  explain(message: string): string {
    return explainFailure(this.#confinement, message, { view: this.#policy?.view });
  }

  /** Starts the role's MCP servers. Most roles have none, and the MCP client is slow to load. */
  async startServers(signal: AbortSignal, warn: (text: string) => void): Promise<TaskServers | undefined> {
    if (!this.#role.servers?.some(({ withheld }) => withheld === undefined)) return undefined;
    const { engine, resources, run } = this.#host;
    const connectToTask = async (port: number): Promise<Socket | undefined> => {
      const network = this.#confinement?.network;
      return network === 'open' ? undefined : network?.connect(port);
    };
    const TaskServers = await loadTaskServers();
    return TaskServers.start(this.#role, {
      home: engine.home,
      packages: resources.packages,
      browser: resources.browser,
      workspace: this.#workspace.path,
      policy: this.#policy && {
        ...this.#policy,
        network: { ...this.#policy.network, takesConnections: false, connectToTask },
      },
      output: this.#browserFolder(),
      patienceMs: run.state.limits.idleTimeoutMs,
      signal,
      warn,
    });
  }

  async #look(moment: { beforeTurn: boolean }): Promise<void> {
    await this.#writeDetector?.look({ clone: this.#workspace, workspace: this.#original }, moment);
  }

  async #clone(): Promise<Workspace> {
    try {
      const frozen = await this.#host.sandboxes.frozen();
      return await createPrivateClone(frozen?.copy ?? this.#original, path.join(this.#folder, 'clone'), {
        exclude: [this.#host.engine.home.folder],
      });
    } catch (error) {
      return asSetupFailure(error);
    }
  }

  async #planSandbox(): Promise<SandboxPolicy | undefined> {
    if (this.#role.enforcement !== 'os') return undefined;
    const { sandboxes } = this.#host;
    const { task, conversation, model } = this.#turn;
    const writes = !this.#role.readOnly;
    const view = await sandboxes.viewFor(this.#role, this.#original).catch(asSetupFailure);
    const policy = sandboxes.policyFor({
      task,
      view,
      installs: writes,
      keepCachesAs: writes ? conversation : undefined,
    });
    return (
      policy && {
        ...policy,
        // One for each provider, so that a fallback finds nothing of the agent before it.
        home: path.join(this.#folder, 'home', model.provider),
        readable: [...policy.readable, this.#scriptFile(), this.#browserFolder()],
        network: { ...policy.network, takesConnections: hasBrowser(this.#role) },
      }
    );
  }

  async #provider(): Promise<Provider> {
    const { provider: name, model, effort } = this.#turn.model;
    const { plan } = this.#host.run;
    if (plan.simulate === undefined) return this.#host.resources.providers.get(name) ?? offlineProvider();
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

  #scratchFolder(): string {
    return path.join(this.#folder, 'scratch');
  }

  #scriptFile(): string {
    return path.join(this.#folder, 'script.json');
  }
}

function asSetupFailure(error: unknown): never {
  throw new AgentError({ kind: 'setup-failed', message: messageOf(error) }, undefined, { cause: error });
}
