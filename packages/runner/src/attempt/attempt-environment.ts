import { mkdir, rm, writeFile } from 'node:fs/promises';
import type { Socket } from 'node:net';
import path from 'node:path';
import {
  offlineProvider,
  simulateProvider,
  type ConversationOptions,
  type LaunchReport,
  type Provider,
} from '@farero/agents';
import type { CommandEnvironment } from '@farero/plugins';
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
import { delegatesOf, isWatched, roleOf, type PlanRole, type Turn } from '@farero/workflows';
import { Places } from '../findings/places.ts';
import type { Place } from '../prompts/access.ts';
import { digestOf, readContents } from '../workspace/file-contents.ts';
import type { Guidance } from '../workspace/repository-guidance.ts';
import { setupFailure, TaskClones } from '../workspace/task-clones.ts';
import type { AttemptHost } from './attempt-host.ts';
import { conversationFolder, COPY_FOLDERS } from './conversation-folder.ts';
import { WriteDetector } from './write-detector.ts';

type LaunchOptions = Pick<
  ConversationOptions,
  | 'provider'
  | 'cwd'
  | 'filesAt'
  | 'pinnedRules'
  | 'env'
  | 'stateDir'
  | 'scratchDir'
  | 'tokensFile'
  | 'sandbox'
  | 'onLaunch'
  | 'onConfined'
>;

/** Prepares an attempt's folders and sandbox, and saves its work after each turn. */
export class AttemptEnvironment {
  readonly #host: AttemptHost;
  readonly #turn: Turn;
  readonly #role: PlanRole;
  /** The conversation's folder. Agents find their sessions by working folder, so a clone keeps its path in it. */
  readonly #folder: string;
  /** Only for a read-only role at level `copy`, which works in a private clone. */
  readonly #writeDetector: WriteDetector | undefined;
  readonly #clones: TaskClones;
  #isOpen = false;
  /** The files that the task is about. */
  #original: Workspace;
  #workspace: Workspace;
  /** Absent at level `copy`. */
  #policy: SandboxPolicy | undefined;
  #work: Place['work'];
  /** These two describe the agent's latest process. */
  #launch: LaunchReport | undefined;
  #confinement: Confinement | undefined;

  constructor(host: AttemptHost, first: Turn) {
    this.#host = host;
    this.#turn = first;
    this.#role = roleOf(host.run.plan, first.role);
    this.#folder = conversationFolder(host, first.task, first.conversation);
    this.#clones = new TaskClones(host, first);
    this.#workspace = this.#original = host.run.plan.workspace;
    this.#writeDetector = isWatched(this.#role)
      ? new WriteDetector(host, first.task, path.join(this.#folder, COPY_FOLDERS.snapshots))
      : undefined;
  }

  /** Where the agent works: the files that the task is about, or a copy of them. Known from the first turn on. */
  get workspace(): Workspace {
    return this.#workspace;
  }

  /** What the agent's instructions say about its surroundings. */
  get place(): Place {
    const { readable } = this.#host.resources.grants;
    return {
      workspace: this.#workspace,
      original: this.#original,
      policy: this.#policy,
      readable,
      work: this.#work,
    };
  }

  /** Where its package commands run. */
  get forCommands(): CommandEnvironment {
    return { workspace: this.#policy ? this.#original : this.#workspace, policy: this.#policy };
  }

  /** What its findings may point to. */
  async places(): Promise<Places> {
    const { engine, run, sandboxes } = this.#host;
    const stored = (await sandboxes.frozen())?.copy ?? this.#original;
    return new Places({
      seen: this.#workspace,
      stored,
      original: run.plan.workspace,
      hidden: engine.home.folder,
    });
  }

  /** The repository's rules and skills. */
  guidance(): Promise<Guidance> {
    return this.#host.sandboxes.guidance().catch((error: unknown) => {
      throw setupFailure(error);
    });
  }

  async beginTurn(signal: AbortSignal): Promise<void> {
    if (!this.#isOpen) {
      this.#isOpen = true;
      this.#original = await this.#clones.open(signal);
      await this.#recordReviewedFiles();
      await this.#removeCopy();
      this.#policy = await this.#planSandbox();
      const view = this.#policy?.view;
      const inside = view ? workspaceInside(view, this.#scratchFolder()) : this.#original;
      this.#workspace = this.#writeDetector ? await this.#clone() : inside;
    }
    await this.#detectWrites({ beforeTurn: true });
  }

  async endTurn(): Promise<void> {
    await this.#detectWrites({ beforeTurn: false });
    await this.#clones.save({ mayWrite: !this.#role.readOnly });
  }

  async close(): Promise<void> {
    await this.#removeCopy();
    await this.#clones.release();
  }

  /** Call it before the role's copy or layer is made, so that a write in between counts as not reviewed. */
  async #recordReviewedFiles(): Promise<void> {
    if (!this.#host.run.plan.requirements.reviewLast?.includes(this.#role.selector)) return;
    const { task, attempt } = this.#turn;
    try {
      const files = digestOf(await readContents(this.#host, this.#original));
      this.#host.dispatch({ type: 'reviewing', task, attempt, files });
      this.#work = await this.#host.clones.shared?.readEnds();
    } catch (error) {
      throw setupFailure(error);
    }
  }

  /** Removes a read-only role's private clone, which an owner that died may also have left. */
  async #removeCopy(): Promise<void> {
    if (this.#writeDetector === undefined) return;
    await this.#writeDetector.finish();
    // An agent may have left files that cannot be removed. They cost space, and nothing else.
    await rm(path.join(this.#folder, COPY_FOLDERS.clone), { recursive: true, force: true }).catch(
      (error: unknown) => {
        this.#host.log.warn({ err: error }, 'could not remove a private clone');
      },
    );
  }

  async launchOptions(): Promise<LaunchOptions> {
    const { task, model } = this.#turn;
    const { mergeBase } = this.#host.run.plan.workspace;
    const stateDir = path.join(this.#folder, 'state', model.provider);
    return {
      provider: await this.#provider(),
      cwd: this.#workspace.path,
      filesAt: this.#policy && (this.#policy.view?.frozen?.copy ?? this.#original).path,
      pinnedRules: this.#host.run.plan.rules,
      stateDir,
      scratchDir: this.#scratchFolder(),
      tokensFile: path.join(this.#folder, 'tokens', `${model.provider}.json`),
      env: {
        ...pickVariables(process.env, this.#host.resources.grants.passEnv),
        FARERO_ROLE: this.#role.selector,
        FARERO_TASK: task,
        FARERO_STATE_DIR: stateDir,
        ...(mergeBase && { FARERO_BASE: mergeBase }),
      },
      sandbox: this.#policy,
      onLaunch: (launch) => (this.#launch = launch),
      onConfined: (confinement) => (this.#confinement = confinement),
    };
  }

  /** What a person needs in order to see why an agent would not start: its command, exit, mounts and hosts. */
  describeLaunch(): object {
    const { network, ...paths } = this.#confinement ?? {};
    const refusedHosts = typeof network === 'object' ? [...network.refused] : undefined;
    return {
      provider: this.#turn.model.provider,
      ...this.#launch,
      refusedHosts,
      sandbox: this.#confinement && paths,
    };
  }

  /** What the sandbox may have to do with a failure of the agent. Empty if nothing suggests so. */
  explain(message: string): string {
    return explainFailure(this.#confinement, message, { view: this.#policy?.view });
  }

  /** Starts the role's MCP servers, if it has any. */
  async startServers(signal: AbortSignal, warn: (text: string) => void): Promise<TaskServers | undefined> {
    if (!this.#role.servers?.some(({ withheld }) => withheld === undefined)) return undefined;
    const { engine, resources, run } = this.#host;
    const connectToTask = async (port: number): Promise<Socket | undefined> => {
      const network = this.#confinement?.network;
      return network === 'open' ? undefined : network?.connect(port);
    };
    const TaskServers = await loadTaskServers();
    return TaskServers.start(this.#role, {
      engine,
      masker: this.#host.masker,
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

  async #detectWrites(moment: { beforeTurn: boolean }): Promise<void> {
    await this.#writeDetector?.check({ clone: this.#workspace, workspace: this.#original }, moment);
  }

  async #clone(): Promise<Workspace> {
    try {
      const frozen = await this.#host.sandboxes.frozen();
      return await createPrivateClone(
        frozen?.copy ?? this.#original,
        path.join(this.#folder, COPY_FOLDERS.clone),
        {
          exclude: [this.#host.engine.home.folder],
        },
      );
    } catch (error) {
      throw setupFailure(error);
    }
  }

  async #planSandbox(): Promise<SandboxPolicy | undefined> {
    if (this.#role.enforcement !== 'os') return undefined;
    const { sandboxes } = this.#host;
    const { task, conversation, model } = this.#turn;
    const writes = !this.#role.readOnly;
    const view = await sandboxes.viewFor(this.#role, this.#original).catch((error: unknown) => {
      throw setupFailure(error);
    });
    const policy = sandboxes.policyFor({
      task,
      view,
      installs: writes,
      keepCachesAs: writes ? conversation : undefined,
    });
    return (
      policy && {
        ...policy,
        // Each provider has its own HOME, so that a fallback finds no login or setting of the agent before it.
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

  /** Read-only for the agent: if it could put a link here, the next browser would write wherever that leads. */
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
