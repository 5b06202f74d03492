import { readdirSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { createMachine } from '../support/farero.ts';
import { AGENT, askUser, scripted, writeTeam } from '../support/team.ts';
import { killAt, lockFiles, query } from '../operations/support.ts';

const ID = ['--operation', 'once'];

test('an install that is killed at any point, then repeated, gives one installation', async () => {
  const changed = new Set();
  for (let point = 1; ; point++) {
    const machine = createMachine();
    const install = ['plugins', 'install', writeTeam(machine), '--yes', ...ID];
    if (!(await killAt(machine, point, install))) break;

    const receipt = await machine.ok(install);
    changed.add(receipt.changed);
    expect(query(machine, 'SELECT digest, previous_digest FROM installations')).toEqual([
      { digest: receipt.digest, previous_digest: null },
    ]);
    expect(readdirSync(path.join(machine.home, 'revisions'))).toHaveLength(1);
    expect(lockFiles(machine)).toEqual([]);
  }
  expect(changed).toEqual(new Set([true, false]));
});

test('a start that is killed at any point, then repeated, gives one run', { timeout: 600_000 }, async () => {
  const seen = new Set();
  for (let point = 1; ; point++) {
    const machine = createMachine();
    const start = [...scripted(machine, { lead: [{ say: 'Built.' }] }), ...ID];
    if (!(await killAt(machine, point, start))) break;

    const { exitCode, receipt, stderr } = await machine.json(start);
    expect(query(machine, 'SELECT id FROM runs'), `point ${point}`).toEqual([{ id: receipt.run.id }]);
    seen.add(`${stderr.includes('is a repeat') ? 'reported' : 'started'} ${receipt.run.status} ${exitCode}`);
    if (exitCode === 7) expect(receipt.error.hint).toContain(`runs resume ${receipt.run.id}`);
    else expect(receipt.run.report).toBe('Built.');
  }
  expect(seen).toEqual(new Set(['started completed 0', 'reported interrupted 7', 'reported completed 0']));
});

test('an edit that got through does not fail when it is done again', async () => {
  const machine = createMachine();
  await machine.ok(['plugins', 'install', writeTeam(machine), '--yes']);
  machine.write('../home/settings.json', {
    config: { team: { dropped: 1 } },
    models: { 'gone/role': [{ model: 'lead' }] },
  });
  const edits = [
    ['plugins', 'config', 'team', '--unset', 'dropped'],
    ['roles', 'reset', 'gone/role'],
    ['providers', 'add', 'mine', '--', ...AGENT],
    ['roles', 'create', 'security', '--instructions', 'Look.'],
    ['roles', 'remove', 'security'],
    ['providers', 'remove', 'mine'],
  ];
  for (const [index, words] of edits.entries()) {
    const args = words.toSpliced(2, 0, '--operation', `edit-${index}`);
    expect(await killAt(machine, 'receipt', args)).toBe(true);
    const { receipt, stderr } = await machine.json(args);
    expect(receipt, words.join(' ')).toMatchObject({ ok: true, operation: `edit-${index}` });
    expect(stderr).toContain('done again');
  }
});

test('an edit that would have been refused is still refused when it is done again', async () => {
  const machine = createMachine();
  await machine.ok(['roles', 'create', 'security', '--instructions', 'First.']);
  const create = ['roles', 'create', 'security', '--instructions', 'Second.', ...ID];
  expect(await killAt(machine, 'receipt', create)).toBe(true);
  expect((await machine.json(create)).receipt.error.code).toBe('role-exists');
});

test('a message whose process died is uncertain, and is not sent again', async () => {
  const machine = createMachine();
  await machine.json(scripted(machine, { lead: askUser('Which?') }));
  const send = ['runs', 'send', 'last', 'Hurry.', ...ID];
  expect(await killAt(machine, 'receipt', send)).toBe(true);

  for (const args of [send, ['plugins', 'inspect', ...ID]]) {
    expect(await machine.json(args)).toMatchObject({
      exitCode: 7,
      receipt: { status: 'uncertain', operation: 'once', error: { code: 'operation-died' } },
    });
  }
  expect(query(machine, 'SELECT number FROM requests')).toHaveLength(1);

  expect(lockFiles(machine)).toHaveLength(1);
  await machine.ok(['runs', 'cancel', 'last']);
  expect(lockFiles(machine)).toEqual([]);
});

test('cancelling last again spares a run that was started since', async () => {
  const machine = createMachine();
  const start = scripted(machine, { lead: askUser('Which?') });
  const first = (await machine.json(start)).receipt.run.id;
  const cancel = ['runs', 'cancel', 'last', ...ID];
  expect(await killAt(machine, 'receipt', cancel)).toBe(true);
  await machine.json(start);

  expect((await machine.ok(cancel)).run).toMatchObject({ id: first, status: 'cancelled' });
  expect((await machine.ok(['runs', 'show', 'last'])).run.status).toBe('waiting');
});
