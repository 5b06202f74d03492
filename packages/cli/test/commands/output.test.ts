import { expect, test } from 'vitest';
import { createMachine, FARERO } from '../support/farero.ts';
import { askUser, scripted } from '../support/team.ts';

const HOSTILE = 'a\x1b]0;title\x07\x1b[2J\rb\x9b31m\x7f\u202ec\n\tnext';
const SPELLED = String.raw`a\u001b]0;title\u0007\u001b[2J\u000db\u009b31m\u007f\u202ec`;
const CONTROL = /[^\P{Cc}\t\n]|\u202e/u;

/** Runs farero in a shell, with `rest` after it. */
const piped = (machine, args, rest) =>
  machine.launch('bash', ['-o', 'pipefail', '-c', `"$@" ${rest}`, 'bash', process.execPath, FARERO, ...args]);

test('no command passes on a control character, and receipts lose none', async () => {
  const machine = createMachine();
  const roles = { lead: { instructions: HOSTILE, description: HOSTILE, models: [{ model: 'opus' }] } };
  const extension = {
    roles,
    workflows: { build: { roles: ['lead'], description: HOSTILE, objective: HOSTILE } },
  };
  const start = scripted(machine, { lead: [...askUser(HOSTILE), { say: HOSTILE }] }, { extension });

  const commands = [
    start,
    ['runs', 'answer', 'last', 'q1', HOSTILE],
    ['runs', 'show', 'last'],
    ['runs', 'transcript', 'last'],
    ['runs', 'show', HOSTILE],
    ['roles', 'show', 'lead'],
    ['workflows', 'list'],
    ['workflows', 'plan', ...start.slice(2)],
    [HOSTILE],
    [`--${HOSTILE}`],
  ];
  await machine.ok(['plugins', 'install', 'team', '--yes']);
  for (const args of commands) {
    const { stdout, stderr } = await machine.run(args);
    expect(stdout + stderr).toContain(SPELLED);
    expect(stdout + stderr).not.toMatch(CONTROL);
  }

  expect((await machine.run(['runs', 'wait', 'last'])).stdout).toBe(`${SPELLED}\n\tnext\n`);
  expect((await machine.run(['workflows', 'list'])).stdout).toContain(`${SPELLED} next\n`);
  const { stdout, receipt } = await machine.json(['runs', 'show', 'last']);
  expect(stdout).not.toMatch(CONTROL);
  expect(receipt.run.report).toBe(HOSTILE);
});

test('large output arrives whole, and a reader may stop early', async () => {
  const machine = createMachine();
  const report = 'A line of the report.\n'.repeat(40_000).trimEnd();
  const { stdout } = await machine.run(scripted(machine, { lead: [{ say: report }] }));
  expect(stdout === `${report}\n`).toBe(true);

  for (const flags of [[], ['--json']]) {
    const result = await piped(machine, ['runs', 'show', 'last', ...flags], '| head -c 1');
    expect(result).toMatchObject({ exitCode: 0, stderr: '' });
  }
});

test.runIf(process.platform === 'linux')('output that cannot be written is a failure', async () => {
  const { exitCode, stderr } = await piped(createMachine(), ['runs', 'list', '--json'], '> /dev/full');
  expect([exitCode, stderr]).toEqual([1, expect.stringMatching(/^error: Cannot write the output: ENOSPC/)]);
});

test('an unexpected error is a receipt, with a stack trace only under FARERO_DEBUG', async () => {
  const machine = createMachine();
  const fault = machine.write(
    'fault.cjs',
    "process.chdir = () => { process.cwd = () => { throw new Error('Boom'); }; };",
  );
  const call = (env) =>
    machine.launch(process.execPath, ['-r', fault, FARERO, 'runs', 'list', '--json'], { env });

  const { exitCode, stdout, stderr } = await call({});
  expect([exitCode, stderr]).toEqual([1, '']);
  expect(JSON.parse(stdout)).toMatchObject({
    ok: false,
    status: 'failed',
    error: { code: 'unexpected', message: 'Boom' },
  });
  expect((await call({ FARERO_DEBUG: '1' })).stderr).toMatch(/Error: Boom\n +at /);
});

test('one fault in a file is told once, and several are each given a line', async () => {
  const machine = createMachine();
  machine.write('farero.json', { limts: {} });
  expect((await machine.run(['roles', 'list'])).stderr.match(/Unknown key/g)).toHaveLength(1);
  machine.write('farero.json', { limts: {}, rolse: {} });
  expect((await machine.run(['roles', 'list'])).stderr).toMatch(/:2: error: .*limts.*\n.*:3: error: .*rolse/);
});

test('a command that is left waiting for nothing does not exit 0', async () => {
  const machine = createMachine();
  const stall = machine.write(
    'stall.cjs',
    `const files = require('node:fs/promises');
    files.stat = files.realpath = () => new Promise(() => {});`,
  );
  const result = await machine.launch(process.execPath, ['-r', stall, FARERO, 'plugins', 'validate', '.']);
  expect(result).toMatchObject({ exitCode: 1, stdout: '', stderr: '' });
});
