import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { createMachine } from '../support/farero.ts';
import { askUser, scripted, writeTeam } from '../support/team.ts';
import { cursorIsShown, onTerminal, terminalTest as test } from '../support/terminal.ts';

const PROMPT = /> /;
const ASKING = { lead: [...askUser('Which database?'), { say: '{{prompt}}' }] };

test.for([
  ['y\r', 0, 1],
  ['\r', 4, 0],
  ['\x03', 130, 0],
  ['\x04', 130, 0],
])('install asks after the review, and %j decides', async ([keys, exitCode, installed]) => {
  const machine = createMachine();
  const terminal = onTerminal(machine, ['plugins', 'install', writeTeam(machine)]);
  await terminal.sees(/may write.*Install it\? \[y\/N\]/s);
  terminal.type(keys);
  expect((await terminal.ended()).exitCode).toBe(exitCode);
  expect((await machine.ok(['plugins', 'list'])).plugins).toHaveLength(installed);
});

test('a question is asked in place until it has an answer', async () => {
  const machine = createMachine();
  const terminal = onTerminal(machine, scripted(machine, ASKING));
  await terminal.sees(/lead asks.*Which database\?.*> /s);
  terminal.type('\r');
  await terminal.sees(PROMPT);
  terminal.type('Postgres\r');
  expect((await terminal.ended()).exitCode).toBe(0);
  expect((await machine.ok(['runs', 'show', 'last'])).run.questions).toMatchObject([{ answer: 'Postgres' }]);
});

test('a question that is answered elsewhere goes away', async () => {
  const machine = createMachine();
  const terminal = onTerminal(machine, scripted(machine, ASKING));
  await terminal.sees(PROMPT);
  await machine.ok(['runs', 'answer', 'last', 'q1', 'SQLite']);
  expect(await terminal.ended()).toMatchObject({ exitCode: 0, text: expect.stringContaining('SQLite') });
});

test('Ctrl-C at a question pauses the run, and resume asks again', async () => {
  const machine = createMachine();
  const first = onTerminal(machine, scripted(machine, ASKING));
  await first.sees(PROMPT);
  first.type('\x03');
  expect((await first.ended()).exitCode).toBe(130);

  const second = onTerminal(machine, ['runs', 'resume', 'last']);
  await second.sees(/Which database\?.*> /s);
  second.type('Postgres\r');
  const { exitCode, raw } = await second.ended();
  expect([exitCode, cursorIsShown(raw)]).toEqual([0, true]);
});

test('each permission request is put to the person', async () => {
  const machine = createMachine();
  const lead = [
    ...['granted', 'rejected'].map((file) => ({ run: ['touch', file], ask: true })),
    { say: 'Done.' },
  ];
  const terminal = onTerminal(machine, scripted(machine, { lead }));
  await terminal.sees(/lead asks for permission.*touch granted.*\[y\/N\]/s);
  terminal.type('y\r');
  await terminal.sees(/touch rejected.*\[y\/N\]/s);
  terminal.type('\r');
  expect((await terminal.ended()).exitCode).toBe(0);
  expect(['granted', 'rejected'].filter((file) => existsSync(path.join(machine.work, file)))).toEqual([
    'granted',
  ]);
});

test.for([
  ['a shed\r', 0, ['a shed']],
  ['\x03', 130, []],
])("the objective's placeholder is asked for, and %j decides", async ([keys, exitCode, titles]) => {
  const machine = createMachine();
  const workflows = { build: { roles: ['lead'], objective: 'Build <describe the task>.' } };
  const terminal = onTerminal(machine, scripted(machine, {}, { extension: { workflows } }));
  await terminal.sees(/describe the task.*\n.*> /s);
  terminal.type(keys);
  expect((await terminal.ended()).exitCode).toBe(exitCode);
  expect((await machine.ok(['runs', 'list'])).runs.map(({ title }) => title)).toEqual(titles);
});

test('a call that was approved as a question is not asked about again, but its repeat is', async () => {
  const machine = createMachine();
  const call = { run: ['sh', '-c', 'echo ran >> calls'], ask: true };
  const lead = [call, { wait: 'prompt' }, call, call, { say: 'Done.' }];
  expect((await machine.json(scripted(machine, { lead }))).exitCode).toBe(6);
  const terminal = onTerminal(machine, ['runs', 'answer', 'last', 'q1', 'yes']);
  await terminal.sees(/\[y\/N\]/);
  expect(existsSync(path.join(machine.work, 'calls'))).toBe(true);
  terminal.type('\r');
  expect((await terminal.ended()).exitCode).toBe(0);
  expect(readFileSync(path.join(machine.work, 'calls'), 'utf8')).toBe('ran\n');
});
