import type { CommandEnvironment } from '@farero/plugins';
import { hasBrowser } from '@farero/providers';
import { workspaceInside, type SandboxPolicy, type Workspace } from '@farero/sandbox';
import { isWatched, roleOf, type PlanRole, type Turn } from '@farero/workflows';
import { Places } from '../findings/places.ts';
import type { Place } from '../prompts/access.ts';
import { digestOf, readContents } from '../workspace/file-contents.ts';
import type { Guidance } from '../workspace/repository-guidance.ts';
import { setupFailure, TaskClones } from '../workspace/task-clones.ts';
import type { AttemptHost } from './attempt-host.ts';
import { attemptPaths, conversationFolder, type AttemptPaths } from './conversation-folder.ts';
import { WatchedClone } from './watched-clone.ts';

/** Prepares an attempt's folders and sandbox, and saves its work after each turn. */
export class AttemptEnvironment {
  readonly paths: AttemptPaths;
  readonly #host: AttemptHost;
  readonly #turn: Turn;
  readonly #role: PlanRole;
  readonly #watched: WatchedClone | undefined;
  readonly #clones: TaskClones;
  #isOpen = false;
  /** The files that the task is about. */
  #original: Workspace;
  #workspace: Workspace;
  /** Absent at level `copy`. */
  #policy: SandboxPolicy | undefined;
  #work: Place['work'];

  constructor(host: AttemptHost, first: Turn) {
    this.#host = host;
    this.#turn = first;
    this.#role = roleOf(host.run.plan, first.role);
    const folder = conversationFolder(host, first.task, first.conversation);
    this.paths = attemptPaths(folder, first.model.provider);
    this.#clones = new TaskClones(host, first);
    this.#workspace = this.#original = host.run.plan.workspace;
    this.#watched = isWatched(this.#role) ? new WatchedClone(host, first.task, folder) : undefined;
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
      this.#policy = await this.#planSandbox();
      const view = this.#policy?.view;
      const inside = view ? workspaceInside(view, this.paths.scratch) : this.#original;
      this.#workspace = (await this.#watched?.create(this.#original)) ?? inside;
    }
    await this.#watched?.recordWrites(this.#workspace, this.#original, { beforeTurn: true });
  }

  async endTurn(): Promise<void> {
    await this.#watched?.recordWrites(this.#workspace, this.#original, { beforeTurn: false });
    await this.#clones.save({ mayWrite: !this.#role.readOnly });
  }

  async close(): Promise<void> {
    await this.#watched?.remove();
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

  async #planSandbox(): Promise<SandboxPolicy | undefined> {
    if (this.#role.enforcement !== 'os') return undefined;
    const { sandboxes } = this.#host;
    const { task, conversation } = this.#turn;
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
        home: this.paths.home,
        readable: [...policy.readable, this.paths.script, this.paths.browser],
        network: { ...policy.network, takesConnections: hasBrowser(this.#role) },
      }
    );
  }
}
