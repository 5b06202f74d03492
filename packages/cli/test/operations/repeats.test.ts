import { expect, test } from 'vitest';
import { createMachine } from '../support/farero.ts';
import { askUser, createGate, scripted, writeTeam } from '../support/team.ts';
import { lockFiles, query } from './support.ts';

const ID = ['--operation', 'once'];
const INSPECT = ['plugins', 'inspect', ...ID];

test('without the flag an ID is made, printed first, and good for a repeat', async () => {
  const machine = createMachine();
  const install = ['plugins', 'install', writeTeam(machine), '--yes'];
  const { receipt, stderr } = await machine.json(install);
  expect(stderr.split('\n')[0]).toBe(`Operation ${receipt.operation}`);
  expect(receipt.changed).toBe(true);
  expect(await machine.ok([...install, '--operation', receipt.operation])).toEqual(receipt);
  expect(lockFiles(machine)).toEqual([]);
});

test('a repeat gives the same report and tasks, of which the store has no second copy', async () => {
  const machine = createMachine();
  const result = { note: `@text:${'0'.repeat(64)}`, see: '@tasks', finding: 'A loose bolt.' };
  // A text that is shorter than a digest is not worth referring to.
  const report = `@all: it is built.${' Truly.'.repeat(10)}`;
  const submit = { call: 'submit_result', arguments: { outcome: 'success', result, alone: 'It is simple.' } };
  const start = [...scripted(machine, { lead: [submit, { say: report }] }), ...ID];
  const first = await machine.json([...start, '--objective', 'Mind the bolts.']);
  expect(first.receipt.run.result).toEqual(result);

  const again = await machine.run([...start, '--objective', 'Mind the bolts.']);
  expect(again).toMatchObject({ exitCode: 0, stdout: `${report}\n` });
  expect(again.stderr).toContain('repeat of operation once');
  expect((await machine.json(INSPECT)).stdout).toBe(first.stdout);
  expect(query(machine, 'SELECT id FROM runs')).toHaveLength(1);
  expect(JSON.stringify(query(machine, 'SELECT * FROM operations'))).not.toMatch(
    /is built|loose bolt|Lead\.|attempts/,
  );
});

test('a receipt stays the first one when its run goes on', async () => {
  const machine = createMachine();
  const start = [...scripted(machine, { lead: [...askUser('Which?'), { say: 'Built.' }] }), ...ID];
  const first = await machine.json(start);
  expect(first.exitCode).toBe(6);
  await machine.ok(['runs', 'cancel', 'last']);
  for (const args of [start, INSPECT]) {
    expect(await machine.json(args)).toMatchObject({ exitCode: 6, stdout: first.stdout });
  }
});

test('a failure is a receipt too, and its text comes back as it was', async () => {
  const machine = createMachine();
  const remove = ['providers', 'remove', 'mine', ...ID];
  const first = await machine.json(remove);
  machine.write('../home/settings.json', { providers: { mine: { command: ['true'] } } });
  expect(await machine.json(remove)).toMatchObject({ exitCode: 2, stdout: first.stdout });

  const create = [
    'roles',
    'create',
    'odd',
    '--title',
    '@text:00',
    '--description',
    '@@',
    '--operation',
    'odd',
  ];
  const created = await machine.json(create);
  expect(created.stdout).toContain('"@text:00"');
  expect((await machine.json(create)).stdout).toBe(created.stdout);
});

test('other arguments or another folder are refused, but not another order of flags', async () => {
  const machine = createMachine();
  const field = { type: 'integer', minimum: 1, maximum: 9, default: 1 };
  const team = writeTeam(machine, { extension: { config: { depth: field, width: field } } });
  await machine.ok(['plugins', 'install', team, '--yes']);
  const config = ['plugins', 'config', 'team'];
  const first = await machine.ok([...config, '--set', 'depth=3', '--set', 'width=4', ...ID]);
  const reordered = [...config, ...ID, '--set=width=4', '--set', 'depth=3'];
  expect(await machine.ok([...reordered, '-C', machine.work], { cwd: team })).toEqual(first);

  for (const args of [
    [...config, ...ID, '--set', 'depth=5'],
    [...reordered, '-C', team],
    ['demo', ...ID],
  ]) {
    expect(await machine.json(args)).toMatchObject({
      exitCode: 4,
      receipt: { operation: 'once', error: { code: 'operation-conflict' } },
    });
  }
  const shown = await machine.json([...config, ...ID]);
  expect(shown.receipt.config).toEqual({ depth: 3, width: 4 });
  expect(shown.receipt).not.toHaveProperty('operation');
});

test('arguments are not stored', async () => {
  const machine = createMachine();
  await machine.json(['runs', 'send', 'last', 'The password is swordfish.', ...ID]);
  const rows = query(machine, 'SELECT * FROM operations');
  expect(rows).toHaveLength(1);
  expect(JSON.stringify(rows)).not.toContain('swordfish');
});

test('of processes that race with one ID, one starts a run and the others are pending', async () => {
  const machine = createMachine();
  const gate = await createGate(machine);
  const start = [...scripted(machine, { lead: [gate.step, { say: 'Built.' }] }), ...ID];
  const racers = [machine.json(start), machine.json(start)];
  const open = await gate.reached();

  const pending = { exitCode: 6, receipt: { operation: 'once', error: { code: 'operation-running' } } };
  expect(await Promise.race(racers)).toMatchObject(pending);
  const inspected = await machine.json(INSPECT);
  expect(inspected).toMatchObject(pending);
  await open();
  expect((await Promise.all(racers)).map(({ exitCode }) => exitCode).sort()).toEqual([0, 6]);
  expect(query(machine, 'SELECT id FROM runs')).toEqual([{ id: inspected.receipt.run.id }]);
});

test.for([
  [INSPECT, 'unknown-operation'],
  [['plugins', 'inspect'], 'missing-argument'],
  [['plugins', 'inspect', 'team', ...ID], 'extra-argument'],
  [['plugins', 'list', ...ID], 'unknown-flag'],
  [['demo', '--operation', ''], 'bad-operation-id'],
  [['demo', '--operation', '../up'], 'bad-operation-id'],
  [['demo', '--operation', 'x'.repeat(129)], 'bad-operation-id'],
])('%j is a usage error', async ([args, code]) => {
  const { exitCode, receipt } = await createMachine().json(args);
  expect([exitCode, receipt.error.code, receipt.operation]).toEqual([2, code, undefined]);
});

test('a store that cannot be opened is exit 5', async () => {
  const machine = createMachine();
  machine.write('../home/farero.db', 'This is no database, whatever its name says.');
  for (const args of [['demo', ...ID], INSPECT]) {
    expect(await machine.json(args)).toMatchObject({
      exitCode: 5,
      receipt: { error: { code: 'store-corrupt' } },
    });
  }
});
