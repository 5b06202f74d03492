import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { createMachine, EXAMPLE } from '../support/farero.ts';
import { writeTeam } from '../support/team.ts';

test('validate reports on a package, and creates no home folder', async () => {
  const machine = createMachine();
  const receipt = await machine.ok(['plugins', 'validate', EXAMPLE, '--strict']);
  expect(receipt).toMatchObject({ name: 'change-review', displayName: 'Change review', diagnostics: [] });
  expect(receipt.digest).toMatch(/^sha256:[\da-f]{64}$/);
  expect(receipt.components).toContainEqual({ kind: 'role', name: 'lead', status: 'available' });
  expect((await machine.run(['plugins', 'validate', EXAMPLE])).stdout).toMatch(
    /change-review \S+ is valid .*\n +Title +Change review\n/,
  );
  expect(existsSync(machine.home)).toBe(false);
});

test('the list gives a title after the source', async () => {
  const machine = createMachine();
  await machine.ok(['plugins', 'install', EXAMPLE, '--yes']);
  expect((await machine.run(['plugins', 'list'])).stdout).toContain(`${EXAMPLE} (Change review)\n`);
});

test('a warning fails validation only with --strict', async () => {
  const machine = createMachine();
  writeTeam(machine);
  machine.write('team/skills/broken/SKILL.md', 'No front matter.');
  expect((await machine.ok(['plugins', 'validate', 'team'])).diagnostics).toMatchObject([
    { severity: 'warning' },
  ]);
  const strict = await machine.run(['plugins', 'validate', 'team', '--strict']);
  expect(strict.exitCode).toBe(3);
  expect(strict.stdout).toMatch(/^team\/skills\/broken\/SKILL.md:.* warning: /);
  expect(strict.stdout).not.toContain('is valid');
});

test('with no terminal, install shows the review and needs --yes', async () => {
  const machine = createMachine();
  writeTeam(machine);
  machine.write('team/mcp.json', {
    $schema: 'https://agent-plugins.org/schemas/1.0.0/mcp.schema.json',
    mcpServers: { notes: { type: 'stdio', command: 'node', args: ['my notes.js'] } },
  });
  const refused = await machine.json(['plugins', 'install', 'team'], { input: 'y\n' });
  expect(refused).toMatchObject({ exitCode: 4, receipt: { status: 'refused', review: { name: 'team' } } });
  expect(refused.stderr).toMatch(/lead +may write/);
  expect(refused.stderr).toContain("notes  node 'my notes.js'");
  expect((await machine.ok(['plugins', 'list'])).plugins).toEqual([]);

  const { digest } = await machine.ok(['plugins', 'install', 'team', '--yes']);
  expect((await machine.ok(['plugins', 'list'])).plugins).toMatchObject([
    { name: 'team', version: '1.0.0', digest },
  ]);
  expect((await machine.run(['plugins', 'list'])).stdout).toMatch(/^team +1\.0\.0 +sha256:/m);
  expect(await machine.ok(['plugins', 'install', 'team'])).toMatchObject({ digest, changed: false });
});

test('update takes a new revision from the same source, or from --source', async () => {
  const machine = createMachine();
  await machine.ok(['plugins', 'install', writeTeam(machine), '--yes']);
  writeTeam(machine, { version: '2.0.0' });
  expect((await machine.json(['plugins', 'update', 'team'])).exitCode).toBe(4);
  expect((await machine.run(['plugins', 'update', 'team', '--yes'])).stdout).toMatch(/^Updated team 2\.0\.0/);

  const source = writeTeam(createMachine(), { version: '3.0.0' });
  const receipt = await machine.ok(['plugins', 'update', 'team', '--source', source, '--yes']);
  expect(receipt).toMatchObject({ name: 'team', version: '3.0.0', source });
});

test('config shows, sets and unsets values, for the user or the project', async () => {
  const machine = createMachine();
  await machine.ok(['plugins', 'install', writeTeam(machine), '--yes']);
  const config = async (...flags) => (await machine.ok(['plugins', 'config', 'team', ...flags])).config;

  expect(await config('--set', 'depth=5')).toEqual({ depth: 5 });
  expect((await machine.run(['plugins', 'config', 'team'])).stdout).toMatch(/^depth +5 +your settings/m);
  expect((await machine.json(['plugins', 'config', 'team', '--set', 'depth=50'])).exitCode).toBe(4);
  expect(await config('--unset', 'depth')).toEqual({ depth: 2 });
  await config('--set', 'depth=7', '--project');
  const project = JSON.parse(readFileSync(path.join(machine.work, 'farero.json'), 'utf8'));
  expect(project.config).toEqual({ team: { depth: 7 } });
});
