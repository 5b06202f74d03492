/* global axe, document, innerWidth, scrollTo */
import path from 'node:path';
import { findProgram } from '@farero/sandbox';
import axeCore from 'axe-core';
import { chromium } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';
import { createTeam } from '../../../packages/cli/test/scenarios/support/team.ts';
import { startConsole } from '../../../packages/cli/test/support/console.ts';

const SCREENSHOTS = process.env.FARERO_SCREENSHOTS;
const LOOKS = [
  [375, 'dark'],
  // Colours do not depend on the width, nor the layout on the theme, so only a person needs all four.
  ...(SCREENSHOTS
    ? [
        [375, 'light'],
        [1280, 'dark'],
      ]
    : []),
  [1280, 'light'],
];

/** Markup, a script link, an image, a terminal escape and a mark that reverses text. */
export const HOSTILE = [
  '<img src=x onerror=alert(1)><script>alert(2)</script>',
  '[click](javascript:alert(3)) ![pixel](http://127.0.0.1:1/pixel.png)',
  '\u001b[2J\u202eMARK',
].join(' ');

export async function installedTeam(options) {
  const team = await createTeam(options);
  await team.ok(['plugins', 'install', team.source, '--yes']);
  return team;
}

/** Opens a machine's console in Chromium. A script error, a dialog or a request elsewhere fails the test. */
export async function openConsole(machine) {
  const executablePath = findProgram('chromium', process.env);
  if (executablePath === undefined) throw new Error('These tests need chromium on the PATH.');
  const args = ['--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'];
  const [{ url, stop }, browser] = await Promise.all([
    startConsole(machine),
    chromium.launch({ executablePath, args, env: machine.env }),
  ]);
  const context = await browser.newContext({
    viewport: { width: 1280, height: 860 },
    reducedMotion: 'reduce',
  });
  context.setDefaultTimeout(30_000);

  const faults = [];
  context.on('weberror', (error) => faults.push(error.error().message));
  context.on('dialog', (dialog) => faults.push(`A dialog: ${dialog.message()}`));
  context.on('request', (request) => request.url().startsWith(url) || faults.push(request.url()));
  context.on('console', (message) => /Content Security/.test(message.text()) && faults.push(message.text()));
  onTestFinished(async () => {
    await browser.close();
    expect(faults).toEqual([]);
  });
  const openTab = async (route = '/runs') => {
    const page = await context.newPage();
    await page.goto(`${url}#${route}`);
    return helpersFor(page, url);
  };
  return { ...(await openTab()), openTab, stop };
}

function helpersFor(page, url) {
  const named =
    (role) =>
    (name, within = page) =>
      within.getByRole(role, { name, exact: typeof name === 'string' });
  return {
    page,
    go: (route) => page.goto(`${url}#${route}`),
    button: named('button'),
    link: named('link'),
    card: named('region'),
    field: (label, within = page) => within.getByLabel(label, { exact: typeof label === 'string' }),
    sees: (text, within = page) => within.getByText(text).first().waitFor(),
    /** Presses Tab until `control` has the focus, and then `key`. It fails if the keyboard cannot get there. */
    async press(control, key = 'Enter') {
      await control.waitFor();
      for (let tabs = 0; !(await control.evaluate((element) => element.matches(':focus'))); tabs += 1) {
        expect(tabs, 'presses of Tab').toBeLessThan(200);
        await page.keyboard.press('Tab');
      }
      await page.keyboard.press(key);
    },
    /** Waits until the focus is on or inside `part`. */
    focusIsIn: (part) => part.and(page.locator(':focus-within')).waitFor({ state: 'attached' }),
    /** Waits for `HOSTILE`, which must be there as text. */
    async expectInert(within = page.locator('main')) {
      await within.getByText('\\u001b[2J\\u202eMARK').first().waitFor({ state: 'attached' });
      expect(await within.textContent()).toContain('<script>alert(2)</script>');
      expect(await page.locator('main :is(img, script, [href^="javascript"])').count()).toBe(0);
    },
    /**
     * Checks the page with axe and for overflow, narrow and dark, then wide and light.
     * With `FARERO_SCREENSHOTS`, also saves it in that folder, in both themes at both widths.
     */
    async audit(name) {
      if (!(await page.evaluate(() => 'axe' in globalThis))) await page.evaluate(axeCore.source);
      for (const [width, colorScheme] of LOOKS) {
        await page.setViewportSize({ width, height: 860 });
        await page.emulateMedia({ colorScheme });
        const problems = await page.evaluate(findProblems);
        const file = `${name}-${width}-${colorScheme}.png`;
        // Parts that stick to the window's top would be drawn halfway down.
        if (SCREENSHOTS) await page.evaluate(() => scrollTo(0, 0));
        if (SCREENSHOTS) await page.screenshot({ path: path.join(SCREENSHOTS, file), fullPage: true });
        expect.soft(problems, file).toEqual([]);
      }
    },
  };
}

async function findProblems() {
  const { violations } = await axe.run({ resultTypes: ['violations'], preload: false });
  return [
    ...violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ id, nodes }) =>
        nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`),
      ),
    ...(document.documentElement.scrollWidth > innerWidth ? ['The page is wider than the window.'] : []),
  ];
}
