import { readFileSync } from 'node:fs';
import path from 'node:path';
import { KNOWN_AGENTS } from '@farero/agents';
import { expect, test } from 'vitest';
import { barePath } from '../support/bare-path.ts';
import { createMachine } from '../support/farero.ts';
import { createTeam } from './support/team.ts';

test('doctor gives every problem with its fix, and one does not hide the next', async () => {
  const team = await createTeam({ repository: false });
  const env = await barePath(team);
  expect((await team.json(['doctor'], { env })).exitCode).toBe(0);

  const providers = {
    absent: { profile: 'opencode' },
    dead: { command: ['/bin/false'] },
    stage: team.stage.provider,
  };
  team.saveSettings({ sandbox: 'off', providers });
  const { exitCode, receipt } = await team.json(['doctor'], { env });
  expect(exitCode).toBe(1);
  expect(receipt.checks.filter(({ status }) => status !== 'ok')).toMatchObject([
    { name: 'sandbox', status: 'warning', fix: expect.stringContaining('"sandbox"') },
    {
      provider: 'absent',
      name: 'program',
      status: 'problem',
      fix: expect.stringContaining('providers add absent --install'),
    },
    {
      provider: 'dead',
      name: 'models',
      status: 'problem',
      fix: expect.stringContaining('providers.dead.command'),
    },
  ]);
  expect(receipt.checks.at(-1)).toMatchObject({
    provider: 'stage',
    detail: 'It starts, and offers m1, m2, m3, m4.',
  });
});

test('doctor still reports when the settings and the store are broken', async () => {
  const { write, home, json } = createMachine();
  write(path.join(home, 'settings.json'), '{ "providres": {} }');
  write(
    path.join(home, 'farero.db'),
    'This is no database, though it is long enough to have a header.'.repeat(9),
  );
  const { checks } = (await json(['doctor'])).receipt;
  expect(checks.filter(({ name }) => name === 'store' || name === 'settings')).toMatchObject([
    { status: 'problem', detail: expect.stringContaining('damaged') },
    { status: 'problem', detail: expect.stringContaining('providres') },
  ]);
});

test("the user's own copy of an agent is used, with a warning if it is not the tested release", async () => {
  const team = await createTeam({ repository: false });
  team.saveSettings({ providers: { opencode: { profile: 'opencode', ...team.stage.connection } } });
  const env = await barePath(team);
  const { npm } = KNOWN_AGENTS.opencode;
  const puppet = readFileSync(new URL('support/puppet.mjs', import.meta.url), 'utf8');
  const program = team.write('../copy/agent.mjs', `#!${process.execPath}\n${puppet}`);
  await team.launch('sh', ['-c', 'chmod +x "$0" && ln -s "$0" "$1/opencode"', program, env.PATH]);

  team.write('../copy/package.json', { name: npm.name, version: '0.0.1' });
  const { receipt, stderr } = await team.json(['providers', 'add', 'opencode'], { env });
  expect([receipt.provider.command[0], stderr]).toEqual([
    path.join(env.PATH, 'opencode'),
    expect.stringContaining('runs 0.0.1 of'),
  ]);
  team.stage.models.push('m5');
  team.write(program, `#!${process.execPath}\n${puppet}// An upgrade.`);
  expect((await team.ok(['providers', 'list'], { env })).providers[0].models.at(-1).id).toBe('m5');

  team.write('../copy/package.json', npm);
  const { checks } = (await team.json(['doctor'], { env })).receipt;
  expect(checks.filter(({ provider }) => provider).map(({ name, status }) => `${name} ${status}`)).toEqual([
    'program ok',
    'login problem',
    'models ok',
  ]);
});
