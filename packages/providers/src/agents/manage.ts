import { statSync } from 'node:fs';
import path from 'node:path';
import type { KnownAgent } from '@farero/agents';
import { checkHosts, FareroError, Masker, own, suggest } from '@farero/base';
import { withMakers, type OfferedModel } from '@farero/roles';
import { findProgram } from '@farero/sandbox';
import {
  editSettings,
  expandTilde,
  loadSettings,
  type Engine,
  type Home,
  type ProviderSettings,
} from '@farero/store';
import { BROWSER } from '../browser/browser.ts';
import { addBrowser, listBrowser } from '../browser/manage-browser.ts';
import { installPinnedRelease } from '../install/pinned-release.ts';
import type { NewProvider, ProviderListing } from '../provider-listing.ts';
import { loginOf } from './login.ts';
import { askForModels, gatherOffers, listedModels } from './offers.ts';
import { checkProvider, toProvider } from './provider.ts';
import { releaseWarning } from './release-warning.ts';

export async function addProvider(
  engine: Engine,
  name: string,
  options: NewProvider,
): Promise<ProviderListing> {
  if (name === BROWSER) return addBrowser(engine, options);
  if (options.executable !== undefined) {
    throw new FareroError('usage', 'not-a-browser', `--executable is for the browser, not for ${name}.`, {
      hint: `Give an agent's program as its command: farero providers add ${name} -- COMMAND...`,
    });
  }
  refuseSecrets(options.env ?? {});
  const { home } = engine;
  const { user } = await loadSettings(home, engine.cwd);
  // Adding a provider again changes only the options that are given.
  const saved = own(user.providers, name);
  const env = options.env && { ...saved?.env, ...options.env };
  const given = { ...saved, ...toSettings(engine.cwd, { ...options, env }) };
  if (given.command === undefined) given.profile ??= name;
  const known = checkProvider(name, given);
  if (known && !options.command) given.command = await chooseProgram(home, known, given, options);

  const provider = await toProvider(home, name, given);
  const definition = known ? given : { ...given, command: provider.command };
  const offered =
    listedModels(definition) ?? (await askForModels(engine, provider, definition, options.signal));
  const edits = Object.entries(definition).map(([key, value]) => ({
    path: ['providers', name, key] as const,
    value,
  }));
  await editSettings(home.settingsFile, 'user', edits);

  const warning = await releaseWarning(provider);
  if (warning) options.onProgress?.(`${warning.detail} ${warning.fix}`);
  const login = await loginOf(provider);
  const problem = login && !login.found ? `No key or stored login was found. ${login.hint}` : undefined;
  return { ...toListing(name, provider, offered), problem };
}

/** Settings are a plain file, so a value that farero would mask as a secret has no place there. */
function refuseSecrets(env: Record<string, string>): void {
  for (const [name, value] of Object.entries(env)) {
    const masker = new Masker();
    masker.addVariables({ [name]: value });
    if (masker.mask(value) === value) continue;
    const message = `The value of ${name} looks like a secret, and --env would save it in your settings as plain text.`;
    throw new FareroError('usage', 'bad-value', message, {
      hint: `Set ${name} in your environment, and use --pass-env ${name}. Your shell's history may hold the value.`,
    });
  }
}

function toSettings(
  cwd: string,
  { profile, command, env, passEnv, hosts, writable, models }: NewProvider,
): ProviderSettings {
  return {
    ...(profile !== undefined && { profile }),
    ...(command?.length && { command: command.map((word, index) => resolveIfFile(cwd, word, index)) }),
    ...(env !== undefined && { env }),
    ...(passEnv?.length && { passEnv }),
    ...(hosts?.length && { hosts: checkHosts(hosts, '--host') }),
    ...(writable?.length && { writable: writable.map((folder) => path.resolve(cwd, expandTilde(folder))) }),
    ...(models?.length && { models: models.map((id) => ({ id })) }),
  };
}

/** Finds the user's own copy of the agent. Without one, installs the pinned release and returns undefined. */
async function chooseProgram(
  home: Home,
  known: KnownAgent,
  saved: ProviderSettings,
  options: NewProvider,
): Promise<string[] | undefined> {
  const candidates = options.install ? [] : [saved.command ?? [], known.command];
  for (const [program, ...args] of candidates) {
    const found = program && findProgram(program, process.env);
    if (found) return [found, ...args];
  }
  await installPinnedRelease(home, known, options);
  return undefined;
}

export async function removeProvider(engine: Engine, name: string): Promise<void> {
  const { user } = await loadSettings(engine.home, engine.cwd);
  if (name === BROWSER && user.browser !== undefined)
    return editSettings(engine.home.settingsFile, 'user', [{ path: [BROWSER], value: undefined }]);
  if (own(user.providers, name) === undefined) {
    throw new FareroError('usage', 'unknown-provider', `There is no provider ${name}.`, {
      hint: suggest(name, Object.keys(user.providers ?? {}), 'None has been added.'),
    });
  }
  await editSettings(engine.home.settingsFile, 'user', [{ path: ['providers', name], value: undefined }]);
}

export async function listProviders(engine: Engine): Promise<ProviderListing[]> {
  const settings = await loadSettings(engine.home, engine.cwd);
  const agents = (await gatherOffers(engine, settings)).map(({ name, provider, models, problem }) => ({
    ...toListing(name, provider ?? own(settings.user.providers, name) ?? {}, models),
    problem: problem && `${problem.message} ${problem.hint}`,
  }));
  return [...agents, ...listBrowser(engine.home, settings.user)];
}

function toListing(
  name: string,
  { profile, command = [] }: ProviderSettings,
  models: readonly OfferedModel[],
): ProviderListing {
  return { name, profile, command, models: withMakers({ name, profile, models }) };
}

/** The agent will start in other folders, so a word that names a file here is saved as that file's full path. */
function resolveIfFile(cwd: string, word: string, index: number): string {
  if (!(index === 0 ? /\// : /^[^-].*[./]/).test(word)) return word;
  const file = path.resolve(cwd, word);
  try {
    return statSync(file).isFile() ? file : word;
  } catch {
    return word;
  }
}
