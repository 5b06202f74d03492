import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { createMachine } from '../support/farero.ts';
import { createGate, delegate, scripted } from '../support/team.ts';
import { cursorIsShown, onTerminal, terminalTest as test } from '../support/terminal.ts';

// eslint-disable-next-line no-control-regex -- an escape is what is looked for
const COLOUR = /\x1b\[[\d;]*m/;
const NO_COLOR = { NO_COLOR: '1' };

async function heldRun(options, helpers = 1) {
  const machine = createMachine();
  const gate = await createGate(machine);
  const lead = [...Array(helpers).fill(delegate), { wait: 'reports' }, { say: 'All good.' }];
  const helper = [{ say: 'Reading\nthe\x1b[2J diff' }, gate.step, { say: 'Fine.' }];
  const terminal = onTerminal(
    machine,
    [...scripted(machine, { lead, helper }), '--max-parallel', '1'],
    options,
  );
  return { machine, terminal, release: await gate.reached() };
}

test('the tree shows tasks at work, and stdout still gets the report alone', async () => {
  const { machine, terminal, release } = await heldRun({ env: NO_COLOR, after: '> report.md' });
  await terminal.sees(/└─ . helper t2 +running +\S+ +simulate\/opus +Reading the\\u001b\[2J diff/);
  await release();
  const { exitCode, raw, text } = await terminal.ended();
  expect(text).toMatch(/✓ lead t1 +completed.*\n└─ ✓ helper t2 +completed/);
  expect(raw).not.toMatch(COLOUR);
  expect([exitCode, cursorIsShown(raw)]).toEqual([0, true]);
  expect(readFileSync(path.join(machine.work, 'report.md'), 'utf8')).toBe('All good.\n');
});

test('the tree fits a small window', async () => {
  const { terminal } = await heldRun({ env: NO_COLOR, columns: 36, rows: 7 }, 10);
  await terminal.sees(/… and 7 more tasks/);
  terminal.type('\x03');
  const { text } = await terminal.ended();
  const rows = text
    .slice(text.lastIndexOf('lead t1') - 2)
    .split('\n\n')[0]
    .split('\n');
  expect(rows).toHaveLength(5);
  expect(Math.max(...rows.map((row) => row.length))).toBeLessThanOrEqual(36);
});

test('Ctrl-C pauses the run and restores the cursor', async () => {
  const { machine, terminal } = await heldRun();
  await terminal.sees(/helper/);
  terminal.type('\x03');
  const { exitCode, raw, text } = await terminal.ended();
  expect([exitCode, cursorIsShown(raw)]).toEqual([130, true]);
  expect(raw).toMatch(COLOUR);
  expect(text).toMatch(/farero runs resume \w+\n/);
  expect((await machine.ok(['runs', 'show', 'last'])).run.status).toBe('paused');
});

test('closing the window pauses the run', async () => {
  const { machine, terminal } = await heldRun();
  await terminal.sees(/helper/);
  terminal.hangUp();
  const { run } = (await machine.json(['runs', 'wait', 'last'])).receipt;
  expect(run).toMatchObject({ status: 'paused', reason: { signal: 'SIGHUP' } });
});

test('a terminal with no size still gets the tree', async () => {
  const { terminal, release } = await heldRun({ env: NO_COLOR, columns: 0, rows: 0 });
  await terminal.sees(/└─ . helper t2 +running/);
  await release();
  expect((await terminal.ended()).exitCode).toBe(0);
});

test('a dumb terminal gets plain lines', async () => {
  const { terminal, release } = await heldRun({ env: { TERM: 'dumb' } });
  await release();
  const { raw } = await terminal.ended();
  expect(raw).toContain('helper t2 started on simulate/opus');
  expect(raw).not.toContain('\x1b');
});
