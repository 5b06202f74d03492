import { statSync } from 'node:fs';
import path from 'node:path';
import { discoverModels, type Provider } from '@farero/agents';
import { isRefusal, makeTemporaryFolder, memoize, type FareroError } from '@farero/base';
import type { OfferedModel, ProviderOffer } from '@farero/roles';
import { pickVariables, probeSandbox, realPathOf, removeFolder } from '@farero/sandbox';
import {
  createHome,
  loadSettings,
  readOfferedModels,
  saveOfferedModels,
  type Engine,
  type ProviderSettings,
  type Settings,
} from '@farero/store';
import { trialPolicy } from '../trial-sandbox.ts';
import { toProvider } from './provider.ts';

/** The models of one of the user's providers. There are none if it has a `problem`. */
export interface Offer extends ProviderOffer {
  provider?: Provider;
  problem?: FareroError;
  /** Asks the agent itself. Present only while the models come from the settings alone. */
  ask?: () => Promise<Offer>;
}

export type Ask = (
  engine: Engine,
  provider: Provider,
  definition: ProviderSettings,
) => Promise<OfferedModel[]>;

/** In the order of the settings. An agent is started only if its models are neither listed nor cached. */
export function gatherOffers(engine: Engine, { user }: Settings, ask: Ask = askForModels): Promise<Offer[]> {
  return Promise.all(
    Object.entries(user.providers ?? {}).map(async ([name, definition]) => {
      try {
        return await readOffer(engine, await toProvider(engine.home, name, definition), definition, ask);
      } catch (error) {
        if (!isRefusal(error)) throw error;
        return { name, profile: definition.profile, models: [], problem: error };
      }
    }),
  );
}

export async function providersWithoutChoice(engine: Engine): Promise<string[]> {
  const offers = await gatherOffers(engine, await loadSettings(engine.home, engine.home.folder));
  return offers.filter(({ models }) => models.some(({ fixed }) => fixed)).map(({ name }) => name);
}

async function readOffer(
  engine: Engine,
  provider: Provider,
  definition: ProviderSettings,
  askAgent: Ask,
): Promise<Offer> {
  const { name, profile } = provider;
  const offering = (answer: OfferedModel[]): Offer => ({
    name,
    profile,
    provider,
    models: listedModels(definition, answer) ?? answer,
  });
  const cached = readOfferedModels(engine.database, name, cacheKey(provider, definition))?.models;
  if (cached !== undefined || definition.models === undefined)
    return offering(cached ?? (await askAgent(engine, provider, definition)));

  // If the agent cannot start here, as on Temporal, the listed models are used. Each attempt checks its own agent.
  const ask = (): Promise<Offer> =>
    askAgent(engine, provider, definition).then(offering, (error: unknown) => {
      if (!isRefusal(error)) throw error;
      return offering([]);
    });
  return { ...offering([]), ask };
}

/** The models in the settings, with what the agent's `answer` says of each. */
export function listedModels(
  { models }: ProviderSettings,
  answer: readonly OfferedModel[] = [],
): OfferedModel[] | undefined {
  const answers = new Map(answer.map((model) => [model.id, model]));
  return models?.map((model) => ({ ...answers.get(model.id), ...model, unverified: true }));
}

/** Starts the agent in an empty folder, where no repository can configure it, and caches what it offers. */
export async function askForModels(
  engine: Engine,
  provider: Provider,
  definition: ProviderSettings,
  signal = new AbortController().signal,
): Promise<OfferedModel[]> {
  const { home } = engine;
  createHome(home);
  const folder = await makeTemporaryFolder(path.join(home.scratch, 'provider-'));
  try {
    const [{ available }, { user }] = await Promise.all([probeSandbox(), loadSettings(home, home.folder)]);
    const models = await discoverModels({
      provider,
      cwd: path.join(folder, 'state'),
      stateDir: path.join(folder, 'state'),
      scratchDir: path.join(folder, 'scratch'),
      env: pickVariables(process.env, user.passEnv ?? []),
      sandbox: available && user.sandbox !== 'off' ? trialPolicy(engine, user) : undefined,
      signal,
    });
    saveOfferedModels(engine.database, provider.name, cacheKey(provider, definition), models);
    return models;
  } finally {
    await removeFolder(folder);
  }
}

const RETRY_AFTER_MS = 60_000;
const recentAsks = new WeakMap<Engine, Map<string, Promise<OfferedModel[]>>>();

/** For a listing, which a page repeats every few seconds. A failure is not cached, so this keeps it for a minute. */
export const askSparingly: Ask = (engine, provider, definition) => {
  const asks = memoize(recentAsks, engine, () => new Map<string, Promise<OfferedModel[]>>());
  const key = JSON.stringify([provider.name, cacheKey(provider, definition)]);
  return memoize(asks, key, () => {
    const answer = askForModels(engine, provider, definition);
    const forget = (): boolean => asks.delete(key);
    answer.then(forget, () => setTimeout(forget, RETRY_AFTER_MS).unref());
    return answer;
  });
};

/** An upgrade replaces the agent's files, and may bring new models. */
function cacheKey({ command }: Provider, definition: ProviderSettings): object {
  const files = command.filter((word) => path.isAbsolute(word)).flatMap((word) => realPathOf(word) ?? []);
  const programs = files.map((file) => [file, statSync(file)] as const).filter(([, stats]) => stats.isFile());
  return { definition, programs: programs.map(([file, { mtimeMs, size }]) => [file, mtimeMs, size]) };
}
