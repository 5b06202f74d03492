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
  const usage = { usage: { inputTokens: 1200, outputTokens: 34, cost: 0.25 } };
  const lead = [usage, ...Array(helpers).fill(delegate), { wait: 'reports' }, { say: 'All **good**.' }];
  const held = { run: [...gate.step.run, '-', '\n\x1b[2J'] };
  const helper = [{ run: ['echo', 'finished'] }, held, { say: 'Fine.' }];
  const terminal = onTerminal(
    machine,
    [...scripted(machine, { lead, helper }), '--max-parallel', '1'],
    options,
  );
  return { machine, terminal, release: await gate.reached() };
}

test('the tree shows the running call and what is spent, and stdout still gets the report alone', async () => {
  const { machine, terminal, release } = await heldRun({ env: NO_COLOR, after: '> report.md' });
  await terminal.sees(/lead t1 .* \$0.25 +simulate\/sonnet/);
  await terminal.sees(/└─ . helper t2 +running +\S+ +simulate\/opus[^]*▸ cat \S+gate - +\\u001b\[2J/);
  await release();
  const { exitCode, raw, text } = await terminal.ended();
  expect(text).toMatch(/✓ lead t1 +completed.* 1,234 tokens +\$0.25 .*\n└─ ✓ helper t2 +completed/);
  expect(raw).not.toMatch(COLOUR);
  expect([exitCode, cursorIsShown(raw)]).toEqual([0, true]);
  expect(readFileSync(path.join(machine.work, 'report.md'), 'utf8')).toBe('All **good**.\n');
});

test('the tree fits a small window', async () => {
  const { terminal } = await heldRun({ env: NO_COLOR, columns: 36, rows: 7 }, 10);
  await terminal.sees(/… and \d+ more tasks[^]*Cost: \$0.25 \+ unknown/);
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
  const last = text.slice(text.lastIndexOf('lead t1'));
  expect(last).toMatch(/helper t2 +waiting/);
  expect(last).not.toMatch(/running|▸/);
  expect((await machine.ok(['runs', 'show', 'last'])).run.status).toBe('paused');
});

test('closing the window pauses the run', async () => {
  const { machine, terminal } = await heldRun();
  await terminal.sees(/helper/);
  terminal.hangUp();
  const { run } = (await machine.json(['runs', 'wait', 'last'])).receipt;
  expect(run).toMatchObject({ status: 'paused', reason: { signal: 'SIGHUP' } });
});

test('a terminal with no size still gets the tree, and the report rendered', async () => {
  const { machine, terminal, release } = await heldRun({ columns: 0, rows: 0 });
  await terminal.sees(/helper.*running/);
  await release();
  const rendered = { exitCode: 0, raw: expect.stringContaining('All \x1b[1mgood\x1b[22m.') };
  expect(await terminal.ended()).toMatchObject(rendered);
  expect(await onTerminal(machine, ['runs', 'show', 'last']).ended()).toMatchObject(rendered);
});

test('a dumb terminal gets plain lines', async () => {
  const { terminal, release } = await heldRun({ env: { TERM: 'dumb' } });
  await release();
  const { raw } = await terminal.ended();
  expect(raw).toContain('helper t2 started on simulate/opus');
  expect(raw).toContain('All **good**.');
  expect(raw).not.toContain('\x1b');
});
