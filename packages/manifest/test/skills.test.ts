import { formatDiagnostic } from '@farero/base';
import { expect, test } from 'vitest';
import { skill, statuses, validate } from './fixture.ts';

const check = (text) => validate({ 'skills/a/SKILL.md': text, 'skills/b/SKILL.md': skill('b') });
const described = (description) => skill('a').replace('Does things.', description);

test.each([
  ['a byte-order mark', `\ufeff${skill('a')}`, []],
  ['CRLF', skill('a').replaceAll('\n', '\r\n'), []],
  ['CR', skill('a').replaceAll('\n', '\r'), []],
  ['spaces after ---', skill('a').replaceAll('---', '--- '), []],
  ['no body', skill('a').split('\n\n')[0], []],
  ['a folded description', described('>\n  Does\n  things.'), []],
  ['nested metadata last', skill('a', 'metadata:\n  owner: docs\n'), []],
  ['a 112 KB body with rules in it', skill('a') + 'text\n---\n'.repeat(12_800), []],
  ['argument-hint', skill('a', 'argument-hint: [file]\n'), [{ code: 'unknown-key', line: 4 }]],
  ['a list of allowed tools', skill('a', 'allowed-tools: [Read]\n'), [{ code: 'wrong-type', line: 4 }]],
  ['a description cut by #', described('Does things. #12 too'), [{ code: 'description-cut', line: 3 }]],
])('loads a skill with %s', async (_, text, warnings) => {
  const report = await check(text);
  expect(report.package.skills.a).toMatchObject({ description: 'Does things.', folder: 'skills/a' });
  expect(report.diagnostics).toMatchObject(warnings);
});

const aliases = Array.from({ length: 9 }, (_, n) => `k${n + 1}: &k${n + 1} [${`*k${n},`.repeat(9)}]\n`).join(
  '',
);

test.each([
  ['an unquoted colon', described('a: b'), 3, 'double quotes'],
  ['a comment above ---', `<!-- note -->\n${skill('a')}`, 1, 'very first line'],
  ['no closing line', '---\nname: a\n', 1, 'never closed'],
  ['no keys', '---\n---\n', 2, 'no keys'],
  ['a repeated key', skill('a', 'name: a\n'), 4, 'Keep one'],
  ['a no-break space', skill('a').replace(': Does', ':\u00a0Does'), 3, 'no-break space'],
  ['a colour code', described('\x1b[32mGreen'), 3, 'control character'],
  ['another name', skill('other'), 2, 'folder'],
  ['a capital in its name', skill('A'), 2, 'lowercase'],
  ['a blank description', described('" "'), 3, 'Say what'],
  ['a long description', described('x'.repeat(1025)), 3, '1024 characters'],
  ['multiplying aliases', skill('a', `k0: &k0 x\n${aliases}`), 1, 'alias'],
  ['endless nesting', skill('a', `k: ${'['.repeat(30_000)}\n`), expect.any(Number), 'not valid YAML'],
  ['huge frontmatter', skill('a', '# note\n'.repeat(5000)), 1, '32768 characters'],
])('skips only the skill with %s', async (_, text, line, words) => {
  const report = await check(text);
  expect(statuses(report, 'skill')).toEqual({ a: 'skipped', b: 'available' });
  expect(report.diagnostics).toMatchObject([{ severity: 'warning', file: 'skills/a/SKILL.md', line }]);
  expect(formatDiagnostic(report.diagnostics[0])).toContain(words);
});

test('counts characters, not bytes', async () => {
  expect(statuses(await check(described('🙂'.repeat(1024))), 'skill').a).toBe('available');
});

test('looks one level deep, and warns of a file that was meant as a skill', async () => {
  const report = await validate({ 'skills/a/b/SKILL.md': skill('b'), 'skills/c/skill.md': skill('c') });
  expect(report.components).toEqual([]);
  expect(report.diagnostics).toMatchObject([{ code: 'misplaced-skill', file: 'skills/c/skill.md' }]);
});

test('survives fixed locations of the wrong kind', async () => {
  const report = await validate({ skills: 'a file', 'mcp.json/file': '' });
  expect(report.diagnostics).toMatchObject([{ code: 'not-a-folder' }, { code: 'not-a-file' }]);
  expect(report.package.name).toBe('sample');
});

test('frontmatter that nests without bound skips its skill', async () => {
  const report = await validate({ 'skills/a/SKILL.md': skill('a', `metadata: ${'['.repeat(10_000)}\n`) });
  expect(report.diagnostics[0].message).toContain('nests over');
});
