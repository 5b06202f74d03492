import { statSync } from 'node:fs';
import path from 'node:path';
import { FareroError, own, suggest } from '@farero/base';
import { makerOf, type OfferedModel } from '@farero/roles';
import { editSettings, loadSettings, type ProviderSettings } from '@farero/store';
import type { NewProvider, ProviderListing } from '../api/farero.ts';
import type { Engine } from '../engine.ts';
import { askForModels, gatherOffers, listedModels } from './offers.ts';
import { toProvider } from './provider.ts';

export async function addProvider(
  engine: Engine,
  name: string,
  { command, passEnv, models }: NewProvider,
): Promise<ProviderListing> {
  const { user } = await loadSettings(engine.home, engine.cwd);
  const given: ProviderSettings = {
    // Adding it again changes what is given, and keeps the rest.
    ...own(user.providers, name),
    ...(command?.length && { command: command.map((word, index) => anchor(engine.cwd, word, index)) }),
    ...(passEnv?.length && { passEnv }),
    ...(models?.length && { models: models.map((id) => ({ id })) }),
  };
  const provider = toProvider(name, given);
  const definition = { ...given, command: provider.command };
  const offered = listedModels(definition) ?? (await askForModels(engine, provider, definition));
  const edits = Object.entries(definition).map(([key, value]) => ({
    path: ['providers', name, key] as const,
    value,
  }));
  await editSettings(engine.home.settingsFile, 'user', edits);
  return toListing(name, definition, offered);
}

export async function removeProvider(engine: Engine, name: string): Promise<void> {
  const { user } = await loadSettings(engine.home, engine.cwd);
  if (own(user.providers, name) === undefined) {
    throw new FareroError('usage', 'unknown-provider', `There is no provider ${name}.`, {
      hint: suggest(name, Object.keys(user.providers ?? {}), 'None has been added.'),
    });
  }
  await editSettings(engine.home.settingsFile, 'user', [{ path: ['providers', name], value: undefined }]);
}

export async function listProviders(engine: Engine): Promise<ProviderListing[]> {
  const settings = await loadSettings(engine.home, engine.cwd);
  return (await gatherOffers(engine, settings)).map(({ name, models, problem }) => ({
    ...toListing(name, own(settings.user.providers, name) ?? {}, models),
    problem: problem && `${problem.message} ${problem.hint}`,
  }));
}

function toListing(
  name: string,
  { command = [] }: ProviderSettings,
  models: readonly OfferedModel[],
): ProviderListing {
  const makerFor = ({ id, maker, sameAs }: OfferedModel): string => maker ?? makerOf(sameAs ?? id) ?? name;
  return { name, command, models: models.map((model) => ({ id: model.id, maker: makerFor(model) })) };
}

/** The agent will start in other folders, so a word that names a file here is saved as that file's full path. */
function anchor(cwd: string, word: string, index: number): string {
  if (!(index === 0 ? /\// : /^[^-].*[./]/).test(word)) return word;
  const file = path.resolve(cwd, word);
  try {
    return statSync(file).isFile() ? file : word;
  } catch {
    return word;
  }
}
