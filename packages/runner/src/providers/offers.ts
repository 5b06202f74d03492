import { statSync } from 'node:fs';
import { mkdtemp } from 'node:fs/promises';
import path from 'node:path';
import { discoverModels, type Provider } from '@farero/agents';
import { FareroError } from '@farero/base';
import type { OfferedModel, ProviderOffer } from '@farero/roles';
import { pickVariables, probeSandbox, realPathOf, removeFolder } from '@farero/sandbox';
import {
  createHome,
  loadSettings,
  readOfferedModels,
  saveOfferedModels,
  type ProviderSettings,
  type Settings,
} from '@farero/store';
import type { Engine } from '../engine.ts';
import { toProvider } from './provider.ts';
import { trialPolicy } from './trial-sandbox.ts';

/** One of the user's providers. One with a `problem` offers nothing. */
export interface Offer extends ProviderOffer {
  provider?: Provider;
  problem?: FareroError;
}

/** What each provider offers, in the order of the settings. Only one that has never been asked is launched. */
export function gatherOffers(engine: Engine, { user }: Settings): Promise<Offer[]> {
  return Promise.all(
    Object.entries(user.providers ?? {}).map(async ([name, definition]) => {
      try {
        const provider = await toProvider(engine.home, name, definition);
        const known =
          listedModels(definition) ??
          readOfferedModels(engine.database, name, cacheKey(provider, definition))?.models;
        return {
          name,
          profile: definition.profile,
          provider,
          models: known ?? (await askForModels(engine, provider, definition)),
        };
      } catch (error) {
        if (!(error instanceof FareroError) || error.status !== 'refused') throw error;
        return { name, profile: definition.profile, models: [], problem: error };
      }
    }),
  );
}

export function listedModels({ models }: ProviderSettings): OfferedModel[] | undefined {
  return models?.map((model) => ({ ...model, unverified: true }));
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
  const folder = await mkdtemp(path.join(home.scratch, 'provider-'));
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

/** An upgrade replaces the agent's files, and may bring new models. */
function cacheKey({ command }: Provider, definition: ProviderSettings): object {
  const files = command.filter((word) => path.isAbsolute(word)).flatMap((word) => realPathOf(word) ?? []);
  const programs = files.map((file) => [file, statSync(file)] as const).filter(([, stats]) => stats.isFile());
  return { definition, programs: programs.map(([file, { mtimeMs, size }]) => [file, mtimeMs, size]) };
}
