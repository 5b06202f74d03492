import path from 'node:path';
import { findProgram } from '@farero/sandbox';
import { chromium } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';
import { startConsole } from '../../../packages/cli/test/support/console.ts';

/** Opens a machine's console in Chromium. A script error, a dialog or a request elsewhere fails the test. */
export async function openConsole(machine) {
  const { url, stop } = await startConsole(machine);
  const executablePath = findProgram('chromium', process.env);
  if (executablePath === undefined) throw new Error('These tests need chromium on the PATH.');
  const args = ['--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'];
  const browser = await chromium.launch({ executablePath, args, env: machine.env });
  const page = await browser.newPage({ viewport: { width: 1280, height: 860 }, reducedMotion: 'reduce' });
  page.setDefaultTimeout(30_000);

  const faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('dialog', (dialog) => faults.push(`A dialog: ${dialog.message()}`));
  page.on('request', (request) => request.url().startsWith(url) || faults.push(request.url()));
  page.on('console', (message) => /Content Security/.test(message.text()) && faults.push(message.text()));
  onTestFinished(async () => {
    await browser.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url);
  await page.waitForURL(/\/runs$/);

  const named =
    (role) =>
    (name, within = page) =>
      within.getByRole(role, { name, exact: typeof name === 'string' });
  return {
    page,
    stop,
    go: (route) => page.goto(`${url}#${route}`),
    button: named('button'),
    link: named('link'),
    card: named('region'),
    sees: (text, within = page) => within.getByText(text).first().waitFor(),
    /** With `FARERO_SCREENSHOTS`, saves the page in that folder, in both themes. */
    async shoot(name) {
      const folder = process.env.FARERO_SCREENSHOTS;
      for (const colorScheme of folder ? ['dark', 'light'] : []) {
        await page.emulateMedia({ colorScheme });
        await page.screenshot({ path: path.join(folder, `${name}-${colorScheme}.png`), fullPage: true });
      }
    },
  };
}
