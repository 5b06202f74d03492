// Each JSON example says after its language what it is, as in "```jsonc farero.json", and is checked as that.
import { mkdirSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { parseScript } from '@farero/agents';
import { validatePackage } from '@farero/manifest';
import { loadSettings, resolveHome } from '@farero/store';
import { expect, test } from 'vitest';
import { createRepository } from '../../../packages/cli/test/scenarios/support/team.ts';
import { createMachine, type Machine } from '../../../packages/cli/test/support/farero.ts';
import { root } from '../../paths.mjs';
import { blocksOf, pages } from './pages.ts';

const blocks = pages.flatMap(blocksOf);
const manifest = blocks.find(({ kind }) => kind === 'plugin.json').code;

/** The manual's package, with the files that its examples name, and then `files`. */
function writePackage({ write, work }: Machine, files: Record<string, unknown>) {
  const all = { 'plugin.json': manifest, 'roles/lead.md': 'Lead.', 'search.ts': '', ...files };
  for (const [file, content] of Object.entries(all)) write(file, content);
  return work;
}

const inPackage = (file: string) => async (code: unknown, machine: Machine) => {
  const { diagnostics } = await validatePackage(writePackage(machine, { [file]: code }));
  expect(diagnostics).toEqual([]);
};

const inSettings = (file: string, part: 'user' | 'project') => async (code: string, machine: Machine) => {
  machine.write('roles/security.md', 'Look for injection.');
  machine.write(file, code);
  const settings = await loadSettings(resolveHome(machine.env), machine.work);
  expect(settings[part]).not.toEqual({});
};

const CHECKS = {
  'plugin.json': inPackage('plugin.json'),
  'mcp.json': inPackage('mcp.json'),
  'skills/release-notes/SKILL.md': inPackage('skills/release-notes/SKILL.md'),
  'ai.farero': (code: string, machine: Machine) =>
    inPackage('plugin.json')(
      { ...JSON.parse(manifest), extensions: { 'ai.farero': JSON.parse(code) } },
      machine,
    ),
  'settings.json': inSettings('../home/settings.json', 'user'),
  'farero.json': inSettings('farero.json', 'project'),
  '.claude/agents/security.md': async (code: string, machine: Machine) => {
    machine.write('.claude/agents/security.md', code);
    const { role } = await machine.ok(['roles', 'show', '.claude/security']);
    expect(role).toMatchObject({ readOnly: true, choices: [{ model: 'opus' }] });
  },
  'simulate.json': (code: string) =>
    expect(parseScript(Buffer.from(code), 'simulate.json').roles).not.toEqual({}),
  receipt: async (code: string, machine: Machine) =>
    expect((await machine.json(['rnus'])).receipt).toEqual(JSON.parse(code)),
  // Another program's settings.
  other: (code: string) => expect(() => JSON.parse(code)).not.toThrow(),
};

const examples = blocks.filter(({ language, kind }) => language.startsWith('json') || kind !== '');

test('every JSON example has a check, and every check an example', () => {
  expect(new Set(examples.map(({ kind }) => kind))).toEqual(new Set(Object.keys(CHECKS)));
});

test.each(examples)('the example of $kind in $page is right', async ({ kind, code }) => {
  await CHECKS[kind](code, createMachine());
});

test('a misspelled key gives the diagnostic that the manual shows', async () => {
  const machine = createMachine();
  writePackage(machine, { 'plugin.json': manifest.replace('"readOnly"', '"readonly"') });
  const { stdout, stderr } = await machine.run(['plugins', 'validate', '.']);
  expect(stdout + stderr).toContain(blocks.find(({ code }) => code.includes('[unknown-key]')).code);
});

test("the library's example runs", async () => {
  const machine = createMachine();
  mkdirSync(path.join(machine.work, 'node_modules'));
  symlinkSync(root, path.join(machine.work, 'node_modules/farero-workflows'));
  await createRepository(machine);
  const program = machine.write('example.mjs', blocksOf('docs/library.md')[0].code);
  expect((await machine.launch(process.execPath, [program])).stdout).toBe('completed 3\n');
});
