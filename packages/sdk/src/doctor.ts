import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { knownAgentOf, type Provider } from '@farero/agents';
import { FareroError, hasCode } from '@farero/base';
import {
  askForModels,
  BROWSER,
  findNode,
  listedModels,
  loginOf,
  releaseWarning,
  requireBrowser,
  toProvider,
  tryBrowser,
} from '@farero/providers';
import {
  findProgram,
  openScratch,
  probeOverlay,
  probeSandbox,
  requireGitVersion,
  withEnginePath,
} from '@farero/sandbox';
import {
  checkStore,
  createHome,
  loadSettings,
  sandboxMode,
  type Engine,
  type Home,
  type ProviderSettings,
  type Settings,
} from '@farero/store';
import type { Check } from './api/farero.ts';

type Result = Omit<Check, 'name' | 'provider'>;

const MAX_MODELS_NAMED = 12;
const NO_PROVIDERS: Check = {
  name: 'providers',
  status: 'warning',
  detail: 'None has been added, so only the demo and --simulate can run.',
  fix: 'Add one: farero providers add claude (or codex, gemini, opencode)',
};

/** Looks at everything that a run needs. One problem does not hide the next. */
export async function runDoctor(engine: Engine): Promise<Check[]> {
  let settings: Settings = { user: {}, project: {} };
  const checks = [
    await check('node', () => ok(process.version)),
    await check('git', checkGit),
    await check('store', () => {
      checkStore(engine.home, engine.database);
      return ok(engine.home.folder);
    }),
    await check('settings', async () => {
      settings = await loadSettings(engine.home, engine.cwd);
      return ok([engine.home.settingsFile, settings.projectFile].filter(Boolean).join(' and '));
    }),
    await check('sandbox', () => checkSandbox(engine, settings)),
  ];
  const providers = Object.entries(settings.user.providers ?? {});
  const hasSettings = checks.some(({ name, status }) => name === 'settings' && status === 'ok');
  if (hasSettings && providers.length === 0) checks.push({ ...NO_PROVIDERS });
  const ofProviders = providers.map(([name, definition]) => checkProvider(engine, name, definition));
  checks.push(...(await Promise.all(ofProviders)).flat());
  if (settings.user.browser !== undefined)
    checks.push({ provider: BROWSER, ...(await check('program', () => checkBrowser(engine, settings))) });
  return checks;
}

async function checkBrowser(engine: Engine, settings: Settings): Promise<Result> {
  const browser = requireBrowser(engine.home, settings.user);
  await tryBrowser(engine, settings, browser);
  return ok(`${browser.executable} starts, and opens a page.`);
}

async function checkGit(): Promise<Result> {
  const git = findProgram('git', withEnginePath(process.env));
  if (git) return ok(`${git}, ${await requireGitVersion(process.env)}`);
  const detail = 'git is not on the PATH, so runs have no base to compare with.';
  return { status: 'warning', detail, fix: 'Install git.' };
}

async function checkSandbox({ home }: Engine, settings: Settings): Promise<Result> {
  const mode = sandboxMode(settings, undefined, false);
  const weaker = 'Level copy: writes by read-only roles are diverted and detected, not prevented.';
  if (mode === 'off')
    return { status: 'warning', detail: weaker, fix: 'Remove "sandbox": "off" from your settings.' };
  const sandbox = await probeSandbox();
  if (sandbox.available) {
    const layers = (await hasOverlays(home))
      ? 'an overlay'
      : 'a private copy, which is slower than the overlay of bubblewrap 0.11 or later';
    return ok(
      `Level os, by ${sandbox.kind}. It stopped a write, a read and a connection. Read-only roles build in ${layers}.`,
    );
  }
  if (mode === 'auto') return { status: 'warning', detail: `${weaker} ${sandbox.reason}`, fix: sandbox.fix };
  return {
    status: 'problem',
    detail: `Runs will be refused. ${sandbox.reason}`,
    fix: `${sandbox.fix} Or start them with --sandbox auto.`,
  };
}

async function hasOverlays(home: Home): Promise<boolean> {
  createHome(home);
  const scratch = await openScratch(path.join(home.scratch, `doctor-${randomUUID()}`));
  return probeOverlay(scratch.folder).finally(() => scratch.close());
}

async function checkProvider(engine: Engine, name: string, definition: ProviderSettings): Promise<Check[]> {
  const known = knownAgentOf(definition);
  const launchable = (): Promise<Provider> => toProvider(engine.home, name, definition);
  const checks: Check[] = [];
  const hasNoProblem = (): boolean => checks.every(({ status }) => status !== 'problem');

  if (known?.node !== undefined) {
    const needs = `it needs ${known.node} or later`;
    checks.push(await check('node', async () => ok(`${(await findNode(known)).version}; ${needs}.`)));
  }
  if (hasNoProblem()) checks.push(await check('program', async () => checkProgram(await launchable())));
  if (hasNoProblem()) {
    const provider = await launchable();
    if (known) checks.push(await check('login', () => checkLogin(provider)));
    checks.push(await check('models', () => checkModels(engine, provider, definition)));
  }
  return checks.map((found) => ({ provider: name, ...found }));
}

async function checkProgram(provider: Provider): Promise<Result> {
  const warning = await releaseWarning(provider);
  return warning ? { status: 'warning', ...warning } : ok(provider.command.join(' '));
}

async function checkLogin(provider: Provider): Promise<Result> {
  const login = await loginOf(provider);
  return login?.found
    ? ok(login.found)
    : { status: 'problem', detail: 'No key or stored login was found.', fix: login?.hint };
}

/** Starts the agent even if its models are cached or listed, which also refreshes the cache. */
async function checkModels(
  engine: Engine,
  provider: Provider,
  definition: ProviderSettings,
): Promise<Result> {
  const listed = listedModels(definition);
  const asked = await askForModels(engine, provider, definition).catch((error: unknown) => {
    if (listed && hasCode(error, 'provider-no-models')) return listed;
    throw error;
  });
  const ids = (listed ?? asked).map((model) => model.id);
  const more = ids.length > MAX_MODELS_NAMED ? ` and ${ids.length - MAX_MODELS_NAMED} more` : '';
  return ok(`It starts, and offers ${ids.slice(0, MAX_MODELS_NAMED).join(', ')}${more}.`);
}

async function check(name: Check['name'], look: () => Promise<Result> | Result): Promise<Check> {
  try {
    return { name, ...(await look()) };
  } catch (error) {
    if (!(error instanceof FareroError)) throw error;
    return { name, status: 'problem', detail: error.message, fix: error.hint };
  }
}

function ok(detail: string): Result {
  return { status: 'ok', detail };
}
