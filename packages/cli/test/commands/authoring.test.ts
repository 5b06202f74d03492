import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { createMachine, FARERO } from '../support/farero.ts';

test('a new package is valid, and each command that it suggests works', async () => {
  const machine = createMachine();
  await machine.git('init');
  machine.write('app.js', '// TODO: handle the empty list\n');
  await machine.git('add', '.');
  await machine.git('commit', '-m', 'Start');

  const { stdout } = await machine.run(['plugins', 'init', 'My Café']);
  const suggested = [...stdout.matchAll(/farero (.*?) {2,}/g)].map(([, words]) => words);
  const outputs = [];
  for (const words of suggested) {
    const approved = words.startsWith('plugins install') ? `${words} --yes` : words;
    const result = await machine.launch('sh', ['-c', `node "$0" ${approved}`, FARERO]);
    expect([words, result.exitCode]).toEqual([words, 0]);
    outputs.push(result.stdout);
  }
  expect(outputs).toEqual([
    expect.stringContaining('my-cafe 0.1.0 is valid'),
    expect.stringMatching(/Simulated triage[^]*app\.js:1:.*the empty list/),
    expect.stringContaining('my-cafe'),
    'app.js:1:// TODO: handle the empty list\n1 found.\n',
  ]);
});

test('init shares a folder with other files, and replaces none', async () => {
  const machine = createMachine();
  machine.write('one/README.md', 'Mine.');
  expect((await machine.ok(['plugins', 'init', 'one'])).files).toContain('plugin.json');

  const mine = machine.write('two/simulate.json', 'Mine.');
  const { exitCode, receipt } = await machine.json(['plugins', 'init', 'two']);
  expect([exitCode, receipt.error.code]).toEqual([4, 'file-exists']);
  expect(readFileSync(mine, 'utf8')).toBe('Mine.');
  expect(existsSync(path.join(machine.work, 'two/plugin.json'))).toBe(false);

  expect((await machine.json(['plugins', 'init', '日本'])).receipt.error.code).toBe('bad-name');
  expect((await machine.json(['plugins', 'init', 'one/README.md'])).receipt.error.code).toBe('cannot-write');
});

test('validate quotes the line at fault, as text and cut short', async () => {
  const machine = createMachine();
  await machine.ok(['plugins', 'init', 'pack']);
  const description = `description: \u001b[2Ja: ${'b'.repeat(500)}`;
  machine.write('pack/skills/triage/SKILL.md', `\uFEFF---\r\nname: triage\r\n${description}\r\n---\r\n`);
  const { stdout } = await machine.run(['plugins', 'validate', 'pack']);
  expect(stdout).toMatch(
    /SKILL\.md:3: warning: .*\n {4}2 \| name: triage\n {2}> 3 \| description: \\u001b\[2Ja: b{100}…\n {4}4 \| ---\n/,
  );
});
