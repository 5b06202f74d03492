import { mkdirSync, statSync } from 'node:fs';
import path from 'node:path';
import { FareroError, hostOfUrl, messageOf } from '@farero/base';
import {
  leadsIntoCheckout,
  openScratch,
  realPathOf,
  startConfined,
  type RunningProcess,
  type SandboxPolicy,
  type Scratch,
} from '@farero/sandbox';
import { AgentError } from './agent-error.ts';
import { compileCacheAccess } from './compile-cache.ts';
import type { LaunchOptions } from './conversation.ts';
import { environmentOf, knownAgentOf } from './environment.ts';
import { Secrets } from './keys/secrets.ts';
import { joinAccess } from './profiles/access.ts';
import type { Launch, Setup } from './profiles/profile.ts';
import type { Provider } from './provider.ts';
import { keepRenewed, renewIfDue } from './renewal.ts';
import { toolBridge } from './session/tool-server.ts';

/** The variables by which agents are pointed at a gateway or a local model server. */
const ENDPOINT_VARIABLE = /(BASE_URL|API_BASE|ENDPOINT|OLLAMA_HOST)$/;

interface Launched {
  agent: RunningProcess;
  setup: Setup;
}

/** Starts a provider's program, set up by its profile and confined by the role's sandbox. */
export async function launch(options: LaunchOptions, task?: Launch['task']): Promise<Launched> {
  mkdirSync(options.stateDir, { recursive: true, mode: 0o700 });
  const scratch = await openScratch(options.scratchDir);
  const cleanUps: (() => void)[] = [];
  const cleanUp = (): void => cleanUps.splice(0).forEach((step) => step());
  try {
    const launched = await start(options, scratch, { task, onExit: (step) => void cleanUps.push(step) });
    void launched.agent.exited.then(cleanUp);
    return launched;
  } catch (error) {
    cleanUp();
    await scratch.close();
    if (error instanceof AgentError) throw error;
    const reason = error instanceof FareroError ? `${error.message} ${error.hint}` : messageOf(error);
    const message = `The agent of provider ${options.provider.name} did not start: ${reason}`;
    throw new AgentError({ kind: 'crashed', message });
  }
}

async function start(
  options: LaunchOptions,
  scratch: Scratch,
  { task, onExit }: Pick<Launch, 'task' | 'onExit'>,
): Promise<Launched> {
  const { provider, cwd, stateDir, sandbox } = options;
  const [command = '', ...args] = provider.command;
  const providerEnv = environmentOf(provider);
  const env = { ...providerEnv, ...options.env };
  const secrets = new Secrets(options.onSecret);
  const afterStart = options.onStarted ? [options.onStarted] : [];
  const profile = await knownAgentOf(provider)?.loadProfile();
  const own =
    (await profile?.({
      command: provider.command,
      cwd,
      filesAt: options.filesAt ?? cwd,
      pinnedRules: options.pinnedRules,
      stateDir,
      scratchDir: scratch.folder,
      env,
      sandboxed: sandbox !== undefined,
      task,
      secrets,
      onStarted: (step) => void afterStart.push(step),
      onExit,
      onRelayed: options.onRelayed,
    })) ?? {};
  const setup = { ...own, ...joinAccess(own, compileCacheAccess(options, { env, task })) };
  // A renewal runs outside the sandbox, so it must not run a program that an agent could have edited.
  const words = [...provider.command, setup.renewal?.program ?? ''];
  const isInCheckout = sandbox && words.some((word) => leadsIntoCheckout(sandbox, word));
  const renewer = isInCheckout ? undefined : provider.command;
  if (setup.renewal) await renewIfDue(renewer, setup.renewal);
  const given: Setup['env'] = { ...env, ...setup.env };
  // A profile removes keys that its model does not need. Put back those that the user passes for the role's commands.
  for (const [name, value] of Object.entries(options.env ?? {})) given[name] ??= value;
  const policy = sandbox && buildAgentPolicy(sandbox, options, providerEnv, setup, task);
  const program = { command, args: [...args, ...(setup.args ?? [])], cwd };
  const hosts = policy && [...policy.network.hosts, ...(policy.network.usualHosts ?? [])];
  options.onLaunch?.({ ...program, hosts });
  const agent = await startConfined(
    policy,
    scratch,
    { ...program, env: secrets.withoutWithheld(given) },
    options.onConfined,
  );
  void agent.exited.then((exit) => options.onLaunch?.({ ...program, hosts, exit }));
  if (setup.renewal) void keepRenewed(renewer, setup.renewal, agent.exited);
  for (const step of afterStart) step();
  return { agent, setup };
}

/** Adds to a role's sandbox what its agent needs in any role. */
function buildAgentPolicy(
  policy: SandboxPolicy,
  { provider, stateDir }: LaunchOptions,
  providerEnv: Launch['env'],
  { env, programs = [], readable = [], writable = [], hosts = [], usualHosts }: Setup,
  task: Launch['task'],
): SandboxPolicy {
  // If the profile replaced an endpoint with the key relay, only the relay is allowed.
  const endpoints = Object.entries(providerEnv).flatMap(([name, value]) =>
    ENDPOINT_VARIABLE.test(name) ? (env?.[name] ?? value) : [],
  );
  // Ollama's address is usually written with no scheme.
  const urls = endpoints.map((address) => (address.includes('://') ? address : `http://${address}`));
  const addresses = [...urls, ...(task ? [task.tools.url] : [])].flatMap((url) => hostOfUrl(url) ?? []);
  return {
    ...policy,
    programs: [...provider.command, ...programs],
    readable: [
      ...policy.readable,
      path.dirname(toolBridge),
      ...readable,
      ...(provider.profile ? [] : filesNamedIn(provider.env, policy)),
    ],
    writable: [...policy.writable, ...(provider.writable ?? []), stateDir, ...writable],
    network: {
      ...policy.network,
      hosts: [...policy.network.hosts, ...(provider.hosts ?? []), ...addresses, ...hosts],
      usualHosts,
    },
  };
}

/** Many agents take their settings from a file that a variable names. One in the checkout could be made a link. */
function filesNamedIn(env: Provider['env'], policy: SandboxPolicy): string[] {
  return Object.values(env ?? {}).filter((value) => {
    const real = path.isAbsolute(value) ? realPathOf(value) : undefined;
    return real !== undefined && statSync(real).isFile() && !leadsIntoCheckout(policy, value);
  });
}
