import { rm } from 'node:fs/promises';
import path from 'node:path';
import { FareroError, headOf, makeTemporaryFolder, messageOf } from '@farero/base';
import { probeSandbox } from '@farero/sandbox';
import { createHome, sandboxMode, type Engine, type Settings } from '@farero/store';
import { Connection } from '../servers/connection.ts';
import { openBrowser } from '../servers/open-browser.ts';
import { trialPolicy } from '../trial-sandbox.ts';
import { ADD_BROWSER, type Browser } from './browser.ts';

const BROWSER_TIMEOUT_MS = 60_000;
const MAX_REASON_LENGTH = 1500;

/** Checks that the browser can open an empty page, in the sandbox of a read-only role. */
export async function tryBrowser(
  engine: Engine,
  settings: Settings,
  browser: Browser,
  signal = new AbortController().signal,
): Promise<void> {
  const { home } = engine;
  const isConfined = sandboxMode(settings, undefined, false) !== 'off' && (await probeSandbox()).available;
  const policy = isConfined ? trialPolicy(engine, settings.user) : undefined;
  createHome(home);
  const output = await makeTemporaryFolder(path.join(home.scratch, 'browser-'));
  let connection: Connection | undefined;
  try {
    connection = await Connection.open(() => openBrowser(home, browser, output, policy), {
      workspace: output,
      patienceMs: BROWSER_TIMEOUT_MS,
      signal,
    });
    const { isError, content } = await connection.call(
      { name: 'browser_navigate', inputSchema: { type: 'object' } },
      { url: 'about:blank' },
      signal,
    );
    if (isError)
      throw new Error(content.flatMap((part) => (part.type === 'text' ? part.text : [])).join('\n'));
  } catch (cause) {
    signal.throwIfAborted();
    // Playwright quotes the browser's whole command line, and then repeats its log.
    const reason = messageOf(cause)
      .replace(/^(### Error\n|<launch.*\n|Call log:[^]*)/gm, '')
      .trim();
    throw new FareroError(
      'refused',
      'browser-failed',
      `${browser.executable} did not open a page. ${headOf(reason, MAX_REASON_LENGTH)}`,
      {
        hint: `Choose another Chromium or Chrome: ${ADD_BROWSER} --executable PATH`,
        cause,
      },
    );
  } finally {
    await connection?.close();
    await rm(output, { recursive: true, force: true });
  }
}
