import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { emptyFolder } from '../../../../tools/testing/empty-folder.ts';
import { readRepositoryRules } from '../../src/profiles/repository-rules.ts';

const at = (cwd) => ({ cwd, filesAt: cwd });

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
  const rules = await readRepositoryRules(at(app), ['CLAUDE.md', 'AGENTS.md']);
  expect(rules.match(/Outside|At the root|In the app/g)).toEqual(['At the root', 'In the app']);
});

test('rules are read from a copy, and named as the agent sees them', async () => {
  const rules = await readRepositoryRules({ cwd: '/checkout/app', filesAt: repository().app }, ['AGENTS.md']);
  expect(rules).toBe("The repository's rules, from /checkout/AGENTS.md:\n\nAt the root.");
});

test('a link out of the repository, and a folder, are passed over', async () => {
  const { outside, root } = repository();
  symlinkSync(path.join(outside, 'AGENTS.md'), path.join(root, 'CLAUDE.md'));
  expect(await readRepositoryRules(at(root), ['CLAUDE.md', 'app'])).toBe('');
});

test('a long file is cut between characters, and says so', async () => {
  const { root } = repository();
  writeFileSync(path.join(root, 'AGENTS.md'), `x${'🗼'.repeat(25_000)}END`);
  expect(await readRepositoryRules(at(root), ['AGENTS.md'])).toMatch(
    /🗼…\n\[Read the file for the rest\.\]$/,
  );
});

test("pinned rules replace the workspace's, and the rest of a long one is not read from there", async () => {
  const files = [
    { folder: '', name: 'AGENTS.md', text: 'Pinned.' },
    { folder: '', name: 'CLAUDE.md', text: 'Pinned.' },
    { folder: '', name: 'GEMINI.md', text: 'For another agent.' },
    { folder: 'app', name: 'CLAUDE.md', text: 'x'.repeat(40_005) },
  ];
  const launch = { ...at(repository().app), pinnedRules: { commit: 'abc', files } };
  expect(await readRepositoryRules(launch, ['CLAUDE.md', 'AGENTS.md'])).toMatch(
    /^The repository's rules, from abc:CLAUDE.md:\n\nPinned.\n\n.* abc:app\/CLAUDE.md:\n\nx+…\n\[Use git show for the rest.\]$/,
  );
});
