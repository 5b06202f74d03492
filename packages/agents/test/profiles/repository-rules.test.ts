import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { emptyFolder } from '../../../../tools/testing/empty-folder.ts';
import { repositoryRules } from '../../src/profiles/repository-rules.ts';

function repository() {
  const outside = emptyFolder();
  const root = path.join(outside, 'repository');
  for (const folder of ['.git', 'app']) mkdirSync(path.join(root, folder), { recursive: true });
  writeFileSync(path.join(outside, 'AGENTS.md'), 'Outside.');
  writeFileSync(path.join(root, 'AGENTS.md'), 'At the root.');
  return { outside, root, app: path.join(root, 'app') };
}

test('rules come from the root down to the working folder, each file once', async () => {
  const { root, app } = repository();
  symlinkSync('AGENTS.md', path.join(root, 'CLAUDE.md'));
  writeFileSync(path.join(app, 'CLAUDE.md'), 'In the app.');
  const rules = await repositoryRules(app, ['CLAUDE.md', 'AGENTS.md']);
  expect(rules.match(/Outside|At the root|In the app/g)).toEqual(['At the root', 'In the app']);
});

test('a link out of the repository, and a folder, are passed over', async () => {
  const { outside, root } = repository();
  symlinkSync(path.join(outside, 'AGENTS.md'), path.join(root, 'CLAUDE.md'));
  expect(await repositoryRules(root, ['CLAUDE.md', 'app'])).toBe('');
});

test('a long file is cut between characters, and says so', async () => {
  const { root } = repository();
  writeFileSync(path.join(root, 'AGENTS.md'), `x${'🗼'.repeat(25_000)}END`);
  expect(await repositoryRules(root, ['AGENTS.md'])).toMatch(/🗼\n\[Read the file for the rest\.\]$/);
});
