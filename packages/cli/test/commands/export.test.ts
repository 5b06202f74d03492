import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { createMachine } from '../support/farero.ts';
import { scripted } from '../support/team.ts';

test('export prints, saves by extension, gives one receipt, and loses no file', async () => {
  const machine = createMachine();
  const { run } = await machine.ok(scripted(machine, { lead: [{ say: 'Fine \u001b[2J <b>' }] }));
  const read = (name) => readFileSync(path.join(machine.work, name), 'utf8');
  machine.write('kept.md', 'earlier');
  const [printed, receipt, saved, ...failures] = await Promise.all([
    machine.run(['runs', 'export', 'last']),
    machine.ok(['runs', 'export', 'last', '--format', 'json']),
    machine.ok(['runs', 'export', 'last', '--out', 'run.HTML']),
    machine.json(['runs', 'export', 'last', '--out', 'run.pdf']),
    machine.json(['runs', 'export', 'nothing', '--out', 'kept.md']),
    machine.json(['runs', 'export', 'last', '--out', 'missing/run.md']),
  ]);

  expect(printed.stdout).toMatch(/^## team\/build: completed\n.*Fine \\\\u001b&#91;2J &lt;b&gt;/s);
  expect(JSON.parse(receipt.text)).toMatchObject({ run: { id: run.id }, plan: run.plan });
  expect(saved).toMatchObject({ format: 'html', path: path.join(machine.work, 'run.HTML') });
  expect(read('run.HTML')).toMatch(/^<!doctype html>.*<\/html>\n$/s);
  expect(failures.map(({ exitCode, receipt }) => [exitCode, receipt.error.code])).toEqual([
    [2, 'format-needed'],
    [2, 'unknown-run'],
    [1, 'unwritable'],
  ]);
  expect(read('kept.md')).toBe('earlier');
  expect(readdirSync(machine.work).sort()).toEqual(['kept.md', 'run.HTML', 'script.json', 'team']);
});
