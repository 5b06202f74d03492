import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { createMachine } from '../support/farero.ts';
import { writeTeam } from '../support/team.ts';

/** Both forms of output give the cause, the next step and the exit code, and no stack trace. */
async function expectRefusal(machine, args, { exitCode, cause, next = /\w/, env }) {
  const asJson = await machine.json(args, { env });
  const error = { message: expect.stringMatching(cause), hint: expect.stringMatching(next) };
  expect(asJson).toMatchObject({ exitCode, receipt: { ok: false, error } });
  const asText = await machine.run(args, { env });
  expect(asText).toMatchObject({
    exitCode,
    stderr: expect.stringContaining(`hint: ${asJson.receipt.error.hint}`),
  });
  expect(asText.stderr).not.toMatch(/^\s+at /m);
  return asJson.receipt;
}

const entriesOf = (folder) => (existsSync(folder) ? readdirSync(folder) : []);

test('broken JSON in a package', async () => {
  const machine = createMachine();
  machine.write('team/plugin.json', '{\n  "name": "team",\n}');
  const diagnostics = [{ severity: 'error', file: 'plugin.json', line: 3 }];
  for (const command of [
    ['validate', 'team'],
    ['install', 'team', '--yes'],
  ]) {
    const receipt = await expectRefusal(machine, ['plugins', ...command], { exitCode: 3, cause: /team/ });
    expect(receipt).toMatchObject({ status: 'invalid', diagnostics });
  }
  expect((await machine.ok(['plugins', 'list'])).plugins).toEqual([]);
  expect(
    readdirSync(machine.home, { recursive: true }).filter((file) => file.endsWith('plugin.json')),
  ).toEqual([]);
});

test('broken JSON in the settings, which stay as they were', async () => {
  const machine = createMachine();
  await machine.ok(['plugins', 'install', writeTeam(machine), '--yes']);
  const settings = machine.write(path.join(machine.home, 'settings.json'), '{ "config": ');
  await expectRefusal(machine, ['plugins', 'config', 'team', '--set', 'depth=3'], {
    exitCode: 4,
    cause: /settings\.json/,
  });
  expect(readFileSync(settings, 'utf8')).toBe('{ "config": ');
});

test('an unknown template, and no provider', async () => {
  const machine = createMachine();
  await machine.ok(['plugins', 'install', writeTeam(machine), '--yes']);
  await expectRefusal(machine, ['workflows', 'start', 'team/biuld'], {
    exitCode: 2,
    cause: /biuld/,
    next: /team\/build/,
  });
  await expectRefusal(machine, ['workflows', 'start', 'team/build'], {
    exitCode: 4,
    cause: /provider/,
    next: /providers add/,
  });
  expect((await machine.ok(['runs', 'list'])).runs).toEqual([]);
  expect(entriesOf(path.join(machine.home, 'runs'))).toEqual([]);
});

test('a provider whose program does not exist', async () => {
  const machine = createMachine();
  await expectRefusal(machine, ['providers', 'add', 'mine', '--', './absent'], {
    exitCode: 4,
    cause: /absent/,
  });
  expect((await machine.ok(['providers', 'list'])).providers).toEqual([]);
});

test.each([[['demo']], [['runs', 'list']], [['plugins', 'install', 'team', '--yes']]])(
  'a home folder that cannot be written, for %j',
  async (args) => {
    const machine = createMachine();
    writeTeam(machine);
    // Under a file, since no mode bit stops root.
    const env = { FARERO_HOME: path.join(machine.write('file', ''), 'home') };
    await expectRefusal(machine, args, { exitCode: 5, cause: /file\/home/, next: /FARERO_HOME/, env });
  },
);
