// What needs a real Chromium is in the lab.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { listen } from '../../../../tools/testing/listen.ts';
import { createMachine } from '../support/farero.ts';
import { createTeam, PANEL } from './support/team.ts';

test.each([
  [['browser', '--executable', './chrome'], 4, 'browser-missing'],
  [['browser', '--', 'chromium'], 2, 'not-an-agent'],
  [['claude', '--executable', '/bin/sh'], 2, 'not-a-browser'],
  [['browser', '--executable', '/bin/sh'], 1, 'install-failed'],
])('providers add %j is refused, and saves nothing', async (args, exitCode, code) => {
  const machine = createMachine();
  const registry = await listen((_, response) => response.writeHead(404).end('{}'));
  const env = { npm_config_registry: registry.url };
  expect(await machine.json(['providers', 'add', ...args], { env })).toMatchObject({
    exitCode,
    receipt: { error: { code } },
  });
  expect(existsSync(path.join(machine.home, 'settings.json'))).toBe(false);
});

test.each([
  ['/gone/chrome', 'there is no program /gone/chrome'],
  ['/bin/sh', 'is not installed'],
])(
  'a browser at %s that cannot be used says why and what to type, and can be removed',
  async (browser, why) => {
    const roles = { lead: { ...PANEL.lead, requires: { browser: true } } };
    const team = await createTeam({ roles, repository: false, settings: { browser } });
    const told = expect.stringMatching(new RegExp(`${why}.*farero providers add browser`));
    const { error } = (await team.start().done()).receipt;
    expect(`${error.message} ${error.hint}`).toEqual(told);
    expect((await team.ok(['providers', 'list'])).providers.at(-1)).toMatchObject({
      name: 'browser',
      problem: told,
    });
    expect((await team.json(['doctor'])).receipt.checks.at(-1)).toMatchObject({
      provider: 'browser',
      status: 'problem',
      detail: expect.stringContaining(why),
    });

    await team.ok(['providers', 'remove', 'browser']);
    expect((await team.ok(['providers', 'list'])).providers.map(({ name }) => name)).toEqual(['stage']);
  },
);
