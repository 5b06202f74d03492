import { mkdir } from 'node:fs/promises';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { recordOf } from '@farero/history';
import {
  probeOverlay,
  readUnkept,
  removeFolder,
  type FrozenWorkspace,
  type SandboxPolicy,
  type Workspace,
  type WorkspaceView,
} from '@farero/sandbox';
import { runFolder } from '@farero/store';
import { hasOwnClone, hasWriter, type PlanRole } from '@farero/workflows';
import type { Host } from '../host/host.ts';
import { frozenFolder, openFrozen } from './frozen-workspace.ts';

/** The engine loads its code from here as it goes, and may be installed in the checkout. */
const ENGINE_FOLDER = fileURLToPath(new URL('.', import.meta.url));

/** One process of a run, as far as that decides its sandbox. */
export interface Job {
  /** The task whose record shows the hosts that it is refused. */
  task: string;
  view: WorkspaceView;
  /** Whether it may reach package registries. */
  installs: boolean;
  /** A name for what it adds to package caches, if the run's later tasks are to have that. */
  keepCachesAs?: string;
}

/** Decides what each process of a run can see and reach. */
export class RunSandboxes {
  readonly #host: Pick<Host, 'engine' | 'run' | 'resources' | 'masker' | 'dispatch'>;
  #frozen: Promise<FrozenWorkspace | undefined> | undefined;
  #unkept: Promise<string[]> | undefined;
  #trial: Promise<unknown> | undefined;

  constructor(host: Host) {
    this.#host = host;
  }

  /** Those of the person's settings, and those that were allowed for this run. */
  get hosts(): string[] {
    const { resources, run } = this.#host;
    return [...resources.grants.hosts, ...(run.plan.allowHosts ?? []), ...(run.state.allowHosts ?? [])];
  }

  /** The workspace as it was at the start, if the run works on that. */
  frozen(): Promise<FrozenWorkspace | undefined> {
    const { engine, run, resources } = this.#host;
    return (this.#frozen ??= openFrozen(engine.home, run.id, run.plan, resources.user));
  }

  async viewFor(role: PlanRole, workspace: Workspace): Promise<WorkspaceView> {
    const { plan } = this.#host.run;
    // Members' work arrives as branches while their parent is at work.
    const liveRefs = plan.roles.some((other) => hasOwnClone(plan, other)) ? 'refs/heads/farero' : undefined;
    if (!role.readOnly) return { ...(await this.writerView(workspace)), liveRefs };
    // A layer goes stale when the files below it change, and the root lasts as long as its writers do.
    const access = role === plan.roles[0] && hasWriter(plan) ? 'read' : 'layer';
    return { workspace, access, liveRefs, frozen: await this.frozen() };
  }

  /** In the person's own checkout, what could not be kept stays read-only. */
  async writerView(workspace: Workspace): Promise<WorkspaceView> {
    const { engine, run } = this.#host;
    if (workspace.private) return { workspace, access: 'write' };
    this.#unkept ??= readUnkept(recordOf(engine.home, run.id, run.plan));
    return { workspace, access: 'write', locked: await this.#unkept };
  }

  /** For when the checkout has been kept anew. */
  forgetUnkept(): void {
    this.#unkept = undefined;
  }

  /** Undefined at level `copy`. */
  policyFor({ task, view, installs, keepCachesAs }: Job): SandboxPolicy | undefined {
    const { engine, run, resources, masker } = this.#host;
    if (run.plan.roles[0].enforcement !== 'os') return undefined;
    const onRefused = (host: string): void =>
      this.#host.dispatch({ type: 'record', event: { type: 'host.refused', task, host: masker.mask(host) } });
    const packages = resources.packages.map(({ pinned }) => pinned.folder);
    const writes = view.access === 'write';
    return {
      user: resources.user,
      view,
      readable: [...resources.grants.readable, ...packages, ...(writes ? [ENGINE_FOLDER] : [])],
      writable: writes ? resources.grants.writable : [],
      hidden: [engine.home.folder],
      caches: { shared: this.#cachesFolder, keepAs: keepCachesAs },
      network: { hosts: this.hosts, registries: installs, onRefused },
    };
  }

  /** Call it once an agent is at work. The readers that a writer delegates to then need not wait for this answer. */
  tryOverlays(): void {
    const { roles } = this.#host.run.plan;
    if (roles[0].enforcement !== 'os' || !roles.slice(1).some((role) => role.readOnly)) return;
    this.#trial ??= mkdir(this.#cachesFolder, { recursive: true })
      .then(() => probeOverlay(this.#cachesFolder))
      .catch(() => undefined);
  }

  /** Resolves once it has no process of its own. */
  async settle(): Promise<void> {
    await this.#trial;
  }

  /** Call it when the run ends, once its processes are gone. */
  async remove(): Promise<void> {
    const { engine, run } = this.#host;
    await Promise.all([frozenFolder(engine.home, run.id), this.#cachesFolder].map(removeFolder));
  }

  get #cachesFolder(): string {
    return path.join(runFolder(this.#host.engine.home, this.#host.run.id), 'caches');
  }
}
