import { mkdir } from 'node:fs/promises';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { nameSome } from '@farero/base';
import { isSandboxed, recordOf } from '@farero/history';
import {
  engineModulesIn,
  probeOverlay,
  readLocked,
  removeClone,
  removeFolder,
  type FrozenWorkspace,
  type SandboxPolicy,
  type Workspace,
  type WorkspaceView,
} from '@farero/sandbox';
import { runFolder } from '@farero/store';
import { hasOwnClone, hasWriter, type PlanRole } from '@farero/workflows';
import type { HostPort } from '../host/host-port.ts';
import { changedSinceFrozen, frozenFolder, openFrozen } from './frozen-workspace.ts';
import { guidanceFolder, openGuidance, skillsFolder, type Guidance } from './repository-guidance.ts';

/** Kept from writers: the engine may be installed in the checkout, and loads its code from here while it runs. */
const ENGINE_FOLDER = fileURLToPath(new URL('.', import.meta.url));

type Port = Pick<HostPort, 'engine' | 'run' | 'resources' | 'masker' | 'dispatch' | 'warn'>;

/** What one process of a run needs of its sandbox. */
interface ProcessNeeds {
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
  readonly #host: Port;
  #frozen: Promise<FrozenWorkspace | undefined> | undefined;
  #guidance: Promise<Guidance> | undefined;
  #unkept: Promise<string[]> | undefined;
  #overlayProbe: Promise<unknown> | undefined;

  constructor(host: Port) {
    this.#host = host;
  }

  /** The hosts in the person's settings, and those that were allowed for this run. */
  get hosts(): string[] {
    const { resources, run } = this.#host;
    return [...resources.grants.hosts, ...(run.plan.allowHosts ?? []), ...(run.state.allowHosts ?? [])];
  }

  /** The copy of the workspace from the run's start, if the run works on one. */
  frozen(): Promise<FrozenWorkspace | undefined> {
    const { engine, run, resources } = this.#host;
    return (this.#frozen ??= openFrozen(engine.home, run.id, run.plan, resources.user));
  }

  /** The copy of the repository's rules and skills. A Temporal worker makes its own, as does a run of an earlier release. */
  guidance(): Promise<Guidance> {
    const { engine, run } = this.#host;
    return (this.#guidance ??= openGuidance(engine.home, run.id, run.plan, (text) => this.#host.warn(text)));
  }

  async viewFor(role: PlanRole, workspace: Workspace): Promise<WorkspaceView> {
    const { plan } = this.#host.run;
    // Members' work arrives as new branches, which a running parent must see.
    const liveRefs = plan.roles.some((other) => hasOwnClone(plan, other)) ? 'refs/heads/farero' : undefined;
    if (!role.readOnly) return { ...(await this.writerView(workspace)), liveRefs };
    // An overlay goes stale when the files below it change, and the root runs all the while its writers do.
    const access = role === plan.roles[0] && hasWriter(plan) ? 'read' : 'layer';
    return { workspace, access, liveRefs, frozen: await this.frozen() };
  }

  /** In the person's own checkout, files with no copy kept are read-only, and so are nested repositories. */
  async writerView(workspace: Workspace): Promise<WorkspaceView> {
    const { engine, run } = this.#host;
    if (workspace.private) return { workspace, access: 'write' };
    const [modules] = this.#unkept || !isSandboxed(run.plan) ? [] : engineModulesIn(workspace, ENGINE_FOLDER);
    if (modules !== undefined)
      this.#host.warn(`farero runs from ${modules}, so what writers install there does not outlast the run.`);
    this.#unkept ??= readLocked(recordOf(engine.home, run.id, run.plan));
    return { workspace, access: 'write', locked: await this.#unkept };
  }

  /** Call it when a new copy of the checkout has been kept. */
  forgetUnkept(): void {
    this.#unkept = undefined;
  }

  /** Undefined at level `copy`. */
  policyFor({ task, view, installs, keepCachesAs }: ProcessNeeds): SandboxPolicy | undefined {
    const { engine, run, resources, masker } = this.#host;
    if (!isSandboxed(run.plan)) return undefined;
    const onRefused = (host: string): void =>
      this.#host.dispatch({ type: 'record', event: { type: 'host.refused', task, host: masker.mask(host) } });
    const packages = resources.packages.map(({ pinned }) => pinned.folder);
    const writes = view.access === 'write';
    return {
      user: resources.user,
      view,
      engine: ENGINE_FOLDER,
      readable: [...resources.grants.readable, ...packages, skillsFolder(engine.home, run.id)],
      writable: writes ? resources.grants.writable : [],
      hidden: [engine.home.folder],
      caches: { shared: this.#cachesFolder, keepAs: keepCachesAs },
      network: { hosts: this.hosts, registries: installs, onRefused },
    };
  }

  /** Starts the test of whether overlays work, so that the first read-only member need not wait for it. */
  probeOverlays(): void {
    const { roles } = this.#host.run.plan;
    if (roles[0].enforcement !== 'os' || !roles.slice(1).some((role) => role.readOnly)) return;
    this.#overlayProbe ??= mkdir(this.#cachesFolder, { recursive: true })
      .then(() => probeOverlay(this.#cachesFolder))
      .catch(() => undefined);
  }

  /** Resolves once that test's process is gone. */
  async settle(): Promise<void> {
    await this.#overlayProbe;
  }

  /** Call it when the run ends, once its processes are gone. */
  async remove(): Promise<void> {
    const { engine, run } = this.#host;
    const changed = await changedSinceFrozen(engine.home, run.id, run.plan);
    if (changed.length > 0) {
      const warning = `Too large to copy, and changed in your checkout during the run: ${nameSome(changed)}. If its builds or tests matter: farero runs rerun ${run.id}`;
      this.#host.warn(warning);
    }
    await Promise.all([
      removeClone(frozenFolder(engine.home, run.id)),
      ...[guidanceFolder(engine.home, run.id), this.#cachesFolder].map(removeFolder),
    ]);
  }

  get #cachesFolder(): string {
    return path.join(runFolder(this.#host.engine.home, this.#host.run.id), 'caches');
  }
}
