import { existsSync } from 'node:fs';
import { FareroError } from '@farero/base';
import { findProgram } from '@farero/sandbox';
import type { Home, UserSettings } from '@farero/store';
import type { Plan, PlanRole } from '@farero/workflows';
import { installedProgram, type Installable } from '../install/pinned-release.ts';

export const PLAYWRIGHT: Installable = {
  title: "Playwright's MCP server",
  npm: { name: '@playwright/mcp', version: '0.0.86' },
  command: ['playwright-mcp'],
  megabytes: 20,
};

export const ADD_BROWSER = 'farero providers add browser';

/** Both are absolute paths. */
export interface Browser {
  /** The script of Playwright's MCP server. */
  server: string;
  /** The user's Chromium or Chrome. */
  executable: string;
}

export function whyNoBrowser({ browser }: UserSettings): string | undefined {
  if (browser === undefined) return 'none has been added';
  return findProgram(browser, {}) === undefined ? `there is no program ${browser}` : undefined;
}

export function requireBrowser(home: Home, user: UserSettings): Browser {
  const server = installedProgram(home, PLAYWRIGHT);
  const { name, version } = PLAYWRIGHT.npm;
  const problem = whyNoBrowser(user) ?? (existsSync(server) ? '' : `${name} ${version} is not installed`);
  if (problem === '' && user.browser !== undefined) return { server, executable: user.browser };
  throw new FareroError('refused', 'browser-missing', `There is no browser to use: ${problem}.`, {
    hint: `Set it up: ${ADD_BROWSER}`,
  });
}

/**
 * The browser's name as a provider and as an MCP server. It cannot clash: a package's server has a slash in its name.
 */
export const BROWSER = 'browser';

export function hasBrowser(role: PlanRole): boolean {
  return role.servers?.some(({ name }) => name === BROWSER) ?? false;
}

export function needsBrowser(plan: Plan): boolean {
  return plan.roles.some(hasBrowser);
}
