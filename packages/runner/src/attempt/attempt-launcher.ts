import { mkdir, writeFile } from 'node:fs/promises';
import type { Socket } from 'node:net';
import path from 'node:path';
import {
  offlineProvider,
  simulateProvider,
  type ConversationOptions,
  type LaunchReport,
  type Provider,
} from '@farero/agents';
import { loadTaskServers, type TaskServers } from '@farero/providers';
import { explainFailure, pickVariables, type Confinement } from '@farero/sandbox';
import { delegatesOf, roleOf, type PlanRole, type Turn } from '@farero/workflows';
import type { AttemptEnvironment } from './attempt-environment.ts';
import type { AttemptHost } from './attempt-host.ts';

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

/** How an attempt's agent and MCP servers start in its environment, and why the agent may have failed there. */
export class AttemptLauncher {
  readonly #host: AttemptHost;
  readonly #turn: Turn;
  readonly #role: PlanRole;
  readonly #environment: AttemptEnvironment;
  /** These two describe the agent's latest process. */
  #launch: LaunchReport | undefined;
  #confinement: Confinement | undefined;

  constructor(host: AttemptHost, first: Turn, environment: AttemptEnvironment) {
    this.#host = host;
    this.#turn = first;
    this.#role = roleOf(host.run.plan, first.role);
    this.#environment = environment;
  }

  async agentOptions(): Promise<LaunchOptions> {
    const { paths, place } = this.#environment;
    const { mergeBase } = this.#host.run.plan.workspace;
    return {
      provider: await this.#provider(),
      cwd: place.workspace.path,
      filesAt: place.policy && (place.policy.view?.frozen?.copy ?? place.original).path,
      pinnedRules: this.#host.run.plan.rules,
      stateDir: paths.state,
      scratchDir: paths.scratch,
      tokensFile: paths.tokens,
      env: {
        ...pickVariables(process.env, this.#host.resources.grants.passEnv),
        FARERO_ROLE: this.#role.selector,
        FARERO_TASK: this.#turn.task,
        FARERO_STATE_DIR: paths.state,
        ...(mergeBase && { FARERO_BASE: mergeBase }),
      },
      sandbox: place.policy,
      onLaunch: (launch) => (this.#launch = launch),
      onConfined: (confinement) => (this.#confinement = confinement),
    };
  }

  /** Starts the role's MCP servers, if it has any. */
  async startServers(signal: AbortSignal, warn: (text: string) => void): Promise<TaskServers | undefined> {
    if (!this.#role.servers?.some(({ withheld }) => withheld === undefined)) return undefined;
    const { engine, resources, run } = this.#host;
    const { workspace, policy } = this.#environment.place;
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
      workspace: workspace.path,
      policy: policy && { ...policy, network: { ...policy.network, takesConnections: false, connectToTask } },
      output: this.#environment.paths.browser,
      patienceMs: run.state.limits.idleTimeoutMs,
      signal,
      warn,
    });
  }

  /** What a person needs in order to see why an agent would not start: its command, exit, mounts and hosts. */
  describe(): object {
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
    return explainFailure(this.#confinement, message, { view: this.#environment.place.policy?.view });
  }

  async #provider(): Promise<Provider> {
    const { provider: name, model, effort } = this.#turn.model;
    const { plan } = this.#host.run;
    if (plan.simulate === undefined) return this.#host.resources.providers.get(name) ?? offlineProvider();
    const standIn = { model, effort, alone: delegatesOf(plan, this.#role.selector).length === 0 };
    if (plan.simulate.script === undefined) return simulateProvider(standIn);
    const { script } = this.#environment.paths;
    await mkdir(path.dirname(script), { recursive: true, mode: 0o700 });
    await writeFile(script, plan.simulate.script);
    return simulateProvider({ ...standIn, script });
  }
}
