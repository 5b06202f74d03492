import { existsSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createMachine, withReceipt } from '../support/farero.ts';
import { writeTeam } from '../support/team.ts';

test('every command has help with examples, and help opens no home folder', async () => {
  const machine = createMachine();
  const visit = async (command) => {
    const { exitCode, stdout } = await machine.run([...command, '--help']);
    expect([exitCode, stdout]).toEqual([0, expect.stringMatching(/\nExamples:\n {2}# .+\n {2}farero /)]);
    const listing = /\nCommands:\n(.*?)\n\n/s.exec(stdout)?.[1] ?? '';
    const names = [...listing.matchAll(/^ {2}([\w-]+)/gm)]
      .map(([, name]) => name)
      .filter((name) => name !== 'help');
    const below = await Promise.all(names.map((name) => visit([...command, name])));
    return [command.join(' '), ...below.flat()];
  };
  expect(await visit([])).toEqual(expect.arrayContaining(['demo', 'runs cancel', 'providers add']));
  expect(existsSync(machine.home)).toBe(false);
});

test('help and the version are receipts too', async () => {
  const { run, ok } = createMachine();
  const { version } = JSON.parse(readFileSync(new URL('../../../../package.json', import.meta.url), 'utf8'));
  expect((await run(['--version'])).stdout).toBe(`${version}\n`);
  expect(await ok(['--version'])).toEqual({ ok: true, status: 'completed', version });
  expect((await ok(['runs', '--help'])).help).toMatch(/^Usage: farero runs/);
});

const start = ['workflows', 'start', 'a/b'];

test.each([
  [[], 'missing-command', /Choose from: review, build, demo/],
  [['runs'], 'missing-command', /Choose from: list/],
  [['rnus'], 'unknown-command', /Did you mean runs\?/],
  [['runs', 'shwo', 'last'], 'unknown-command', /Did you mean show\?/],
  [['runs', 'list', '--stauts', 'x'], 'unknown-flag', /Did you mean --status\?/],
  [['runs', 'show'], 'missing-argument', /Usage: farero runs show/],
  [['runs', 'show', 'a', 'b'], 'extra-argument', /Usage: farero runs show/],
  [['runs', 'list', '--status', 'done'], 'bad-value', /running, waiting/],
  [['runs', 'list', '--limit', '0'], 'bad-value', /whole number/],
  [[...start, '--max-tasks', '1.5'], 'bad-value', /whole number/],
  [[...start, '--max-cost', 'free'], 'bad-value', /US dollars/],
  [[...start, '--sandbox', 'on'], 'bad-value', /required, auto, off/],
  [[...start, '--model', 'opus'], 'bad-value', /ROLE=MODEL/],
  [[...start, '--model', 'a=x', '--model', 'a=y'], 'bad-value', /given twice/],
  [[...start, '--objective', 'x', '--objective-file', 'y'], 'conflicting-flags', /cannot be used with/],
  [['-C', 'nowhere', 'runs', 'list'], 'bad-folder', /no such folder/],
])('%j is the usage error %s', async (args, code, advice) => {
  const machine = createMachine();
  const { exitCode, receipt, stderr } = await machine.json(args);
  expect(receipt).toMatchObject({ ok: false, status: 'usage', error: { code } });
  expect(`${receipt.error.message} ${receipt.error.hint}`).toMatch(advice);
  expect([exitCode, stderr, existsSync(machine.home)]).toEqual([2, '', false]);
});

test('a duration with no unit is the usage error bad-value', async () => {
  const { exitCode, receipt } = await createMachine().json(['runs', 'resume', 'last', '--timeout', '5']);
  expect([exitCode, receipt.error.code]).toEqual([2, 'bad-value']);
  expect(`${receipt.error.message} ${receipt.error.hint}`).toMatch(/90s/);
});

test('without --json, an error goes to stderr with its hint', async () => {
  expect(await createMachine().run(['rnus'])).toMatchObject({
    exitCode: 2,
    stdout: '',
    stderr: 'error: farero has no command rnus.\nhint: Did you mean runs?\n',
  });
});

test.each([
  [['--json', '-C', 'team', 'plugins', 'validate', '.']],
  [['plugins', '--json', '-C', 'team', 'validate', '.']],
  [['plugins', 'validate', '.', '-C', 'team', '--json']],
])('--json and -C work in %j', async (args) => {
  const machine = createMachine();
  writeTeam(machine);
  expect(withReceipt(await machine.run(args)).receipt).toMatchObject({ ok: true, name: 'team' });
});

test('--json and -C are plain text as a value, or after --', async () => {
  const machine = createMachine();
  const plan = ['workflows', 'plan', 'team/build', '--from', writeTeam(machine), '--simulate'];
  const { stdout } = await machine.run([...plan, '--objective', '-Cleanup', '--', '--json']);
  expect(stdout).toMatch(/^Objective\n {2}-Cleanup\s+--json$/m);
  expect((await machine.run(['runs', 'show', '--', 'a', '--json'])).stdout).toBe('');
});
