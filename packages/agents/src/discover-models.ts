import { addAbortListener } from 'node:events';
import { FareroError, Masker, waitAtMost, type ErrorCode } from '@farero/base';
import type { OfferedModel } from '@farero/roles';
import { explainFailure, type Confinement } from '@farero/sandbox';
import { Connection } from './acp/connection.ts';
import { initialize } from './acp/initialize.ts';
import { newSession } from './acp/schemas.ts';
import { AgentError } from './agent-error.ts';
import type { LaunchOptions } from './conversation.ts';
import { environmentOf, knownAgentOf, loginHintOf } from './environment.ts';
import { launch } from './launch.ts';
import type { Setup } from './profiles/profile.ts';
import { findOfferedId } from './session/select-model.ts';
import { SessionConfig } from './session/session-config.ts';
import { CANCELLED } from './turn/decide-permission.ts';

export interface DiscoveryOptions extends LaunchOptions {
  /** Default: 30 seconds. */
  timeoutMs?: number;
}

export async function discoverModels(options: DiscoveryOptions): Promise<OfferedModel[]> {
  const { name } = options.provider;
  const known = knownAgentOf(options.provider);
  const listThem = `name its models, with --model ID when you add it or in providers.${name}.models`;
  const masker = new Masker();
  masker.addVariables(environmentOf(options.provider), options.provider.passEnv);
  masker.addVariables(options.env ?? {}, Object.keys(options.env ?? {}));
  const onSecret = (variable: string, value: string): void => masker.add(variable, value);
  let confinement: Confinement | undefined;
  const onConfined = (made: Confinement): void => void (confinement = made);
  const models = await queryModels({ ...options, onSecret, onConfined }).catch((cause: unknown) => {
    if (!(cause instanceof AgentError)) throw cause;
    const [code, hint]: [ErrorCode, string] =
      cause.failure.kind === 'auth'
        ? ['provider-login', loginHintOf(options.provider)]
        : [
            'provider-failed',
            known
              ? `Try the release that farero is tested with: farero providers add ${name} --install`
              : `Check that providers.${name}.command starts an ACP agent, or ${listThem}.`,
          ];
    const reason =
      `${cause.message}\n${explainFailure(confinement, cause.message, { flag: '--host' })}`.trim();
    const message = `Provider ${name} did not list its models. ${masker.mask(reason)}`;
    // No `cause`: it holds the agent's words unmasked.
    throw new FareroError('refused', code, message, { hint });
  });
  if (models.length > 0) return models;
  if (known !== undefined && (await known.findLogin(environmentOf(options.provider))) === undefined) {
    throw new FareroError('refused', 'provider-login', `Provider ${name} has no login, and so no models.`, {
      hint: known.loginHint,
    });
  }
  throw new FareroError('refused', 'provider-no-models', `Provider ${name} offers no choice of model.`, {
    hint: `To use it, ${listThem}.`,
  });
}

async function queryModels(options: DiscoveryOptions): Promise<OfferedModel[]> {
  const { signal, timeoutMs = 30_000 } = options;
  signal.throwIfAborted();
  const { agent, setup } = await launch(options);
  const connection = new Connection(agent, {
    failureOf: setup.failureOf,
    onActivity: () => undefined,
    onUpdate: () => undefined,
    onPermission: () => Promise.resolve(CANCELLED),
  });
  const listener = addAbortListener(signal, () => connection.abort(signal.reason));
  try {
    signal.throwIfAborted();
    const models = await waitAtMost(timeoutMs, listModels(connection, options, setup));
    if (models !== undefined) return setup.fixModelList?.(models) ?? models;
    throw new AgentError({
      kind: 'idle',
      message: `The agent took over ${timeoutMs / 1000} s.${connection.stderr.describe()}`,
    });
  } finally {
    listener[Symbol.dispose]();
    await connection.close();
  }
}

async function listModels(
  connection: Connection,
  { cwd, provider }: LaunchOptions,
  setup: Setup,
): Promise<OfferedModel[]> {
  await initialize(connection);
  const request = { cwd, mcpServers: [], _meta: setup.sessionMeta };
  const config = new SessionConfig(connection, await connection.request('session/new', request, newSession));
  const choices = config.choices('model').map(String);
  const listed = provider.models?.map(({ id }) => id);
  if (choices.length > 0) return tryEachModel(config, listed ?? choices);
  // A known agent lists no models only when it has no login.
  if (listed === undefined || knownAgentOf(provider) !== undefined) return [];
  return listed.map((id) => ({ id, ...currentOptions(config), fixed: true }));
}

/** Selects each model in turn, because an agent shows the effort and fast options only of its current one. */
async function tryEachModel(config: SessionConfig, ids: string[]): Promise<OfferedModel[]> {
  const models: OfferedModel[] = [];
  const initial = config.current('model');
  for (const id of new Set(ids)) {
    const offered = findOfferedId(config, id);
    if (offered === undefined) {
      // Claude accepts a full model id, but lists it only when started with it.
      models.push({ id });
      continue;
    }
    try {
      await config.set('model', offered);
    } catch (error) {
      if (error instanceof AgentError && ['rejected', 'unknown-model'].includes(error.failure.kind)) continue;
      throw error;
    }
    models.push({ id, ...currentOptions(config), ...(offered === initial && { isDefault: true }) });
  }
  return models;
}

function currentOptions(config: SessionConfig): Pick<OfferedModel, 'efforts' | 'fast'> {
  return { efforts: config.choices('effort').map(String), fast: config.fastChoice(true) !== undefined };
}
