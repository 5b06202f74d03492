import { homedir } from 'node:os';
import path from 'node:path';
import { FareroError } from '@farero/base';
import { findProgram } from '@farero/sandbox';
import { editSettings, loadSettings, type Engine, type Home, type UserSettings } from '@farero/store';
import { installedProgram, installPinnedRelease } from '../install/pinned-release.ts';
import type { NewProvider, ProviderListing } from '../provider-listing.ts';
import { ADD_BROWSER, BROWSER, PLAYWRIGHT, requireBrowser } from './browser.ts';

const BROWSER_CANDIDATES = [
  ...['chromium', 'chromium-browser', 'google-chrome-stable', 'google-chrome', '/opt/google/chrome/chrome'],
  ...['/Applications', path.join(homedir(), 'Applications')].flatMap((folder) =>
    ['Chromium', 'Google Chrome'].map((app) => `${folder}/${app}.app/Contents/MacOS/${app}`),
  ),
];

/** Saves the browser in the user's settings, once it has opened a page. */
export async function addBrowser(engine: Engine, options: NewProvider): Promise<ProviderListing> {
  const { home, cwd } = engine;
  const { command, profile, env, passEnv, hosts, writable, models } = options;
  if (command ?? profile ?? env ?? passEnv ?? hosts ?? writable ?? models) {
    throw new FareroError(
      'usage',
      'not-an-agent',
      'The browser takes no command, profile, variable, host, folder or model.',
      {
        hint: `To choose its program: ${ADD_BROWSER} --executable PATH. Give an agent another name.`,
      },
    );
  }
  const settings = await loadSettings(home, cwd);
  const user = { browser: findBrowser(cwd, options.executable, settings.user.browser) };
  await installPinnedRelease(home, PLAYWRIGHT, options, ', and add it again.');
  // Loaded here because it needs the MCP SDK.
  await (
    await import('./try-browser.ts')
  ).tryBrowser(engine, settings, requireBrowser(home, user), options.signal);
  await editSettings(home.settingsFile, 'user', [{ path: [BROWSER], value: user.browser }]);
  return listingOf(home, user.browser);
}

export function listBrowser(home: Home, user: UserSettings): ProviderListing[] {
  if (user.browser === undefined) return [];
  const listing = listingOf(home, user.browser);
  try {
    requireBrowser(home, user);
    return [listing];
  } catch (error) {
    if (!(error instanceof FareroError)) throw error;
    return [{ ...listing, problem: `${error.message} ${error.hint}` }];
  }
}

function listingOf(home: Home, executable: string): ProviderListing {
  const command = [installedProgram(home, PLAYWRIGHT), '--executable-path', executable];
  return { name: BROWSER, command, models: [] };
}

function findBrowser(cwd: string, given: string | undefined, saved: string | undefined): string {
  const candidates =
    given === undefined
      ? [saved ?? [], BROWSER_CANDIDATES].flat()
      : [given.includes('/') ? path.resolve(cwd, given) : given];
  const [found] = candidates.flatMap((candidate) => findProgram(candidate, process.env) ?? []);
  if (found !== undefined) return found;
  const message =
    given === undefined ? 'Neither Chromium nor Chrome was found.' : `There is no program ${given}.`;
  throw new FareroError('refused', 'browser-missing', message, {
    hint: `farero downloads no browser. Install Chromium or Chrome, or say where it is: ${ADD_BROWSER} --executable PATH`,
  });
}
