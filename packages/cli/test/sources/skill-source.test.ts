import { readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { createMachine } from '../support/farero.ts';
import { projectText, refusal } from '../support/lifecycle.ts';
import { createUpstream, expectRefusal, revisionFolder, writeGreeter } from '../support/sources.ts';

const INSTALL = ['plugins', 'install', 'greeter', '--yes'];
const UPDATE = ['plugins', 'update', 'greeter', '--yes'];
const skill = (body) => `---\nname: Another Name\ndescription: Sorts reports.\n---\n${body}\n`;
const skillsOf = ({ components }) =>
  Object.fromEntries(
    components.filter(({ kind }) => kind === 'skill').map(({ name, status }) => [name, status]),
  );

async function setUp(more = {}) {
  const machine = createMachine();
  const upstream = await createUpstream(machine, 'acme/skills');
  const first = await upstream.commit({
    'kit/triage/SKILL.md': skill('First.'),
    'kit/triage/notes/steps.md': 'Steps.',
    'kit/triage-more/SKILL.md': skill('Not listed.'),
    LICENSE: 'Terms.',
  });
  const references = { 'licenses/kit.txt': 'LICENSE' };
  const skillSource = { repository: 'acme/skills', root: 'kit', skills: ['triage'], references, ...more };
  const team = { roles: { lead: { instructions: 'Lead.' } }, workflows: { sort: { roles: ['lead'] } } };
  writeGreeter(machine, 'greeter', { skillSource, ...team });
  const read = (digest, file) => readFileSync(path.join(revisionFolder(machine, digest), file), 'utf8');
  return { machine, upstream, first, read };
}

test('installing fetches the listed skills and references, and validating does not', async () => {
  const { machine, first, read } = await setUp();
  expect(skillsOf(await machine.ok(['plugins', 'validate', 'greeter']))).toEqual({ triage: 'unavailable' });
  const { digest, review } = await machine.ok(INSTALL);
  expect(skillsOf(review)).toEqual({ triage: 'available' });
  expect([read(digest, 'skills/triage/notes/steps.md'), read(digest, 'licenses/kit.txt')]).toEqual([
    'Steps.',
    'Terms.',
  ]);
  expect(readdirSync(path.join(machine.work, 'greeter'))).toEqual(['greet.mjs', 'plugin.json']);
  const { plan } = await machine.ok(['workflows', 'plan', 'greeter/sort', 'Sort.', '--simulate']);
  expect(JSON.stringify(plan)).toContain(`"skillSourceCommit":"${first}"`);
});

test('an update moves on only if a fetched file has changed, and a stored revision needs no repository', async () => {
  const { machine, upstream, read } = await setUp();
  const { digest } = await machine.ok(INSTALL);
  await upstream.commit({ 'kit/triage-more/SKILL.md': skill('Changed.') });
  expect(await machine.ok(UPDATE)).toMatchObject({ digest, changed: false });
  await upstream.commit({ 'kit/triage/SKILL.md': skill('Second.') });
  expect(read((await machine.ok(UPDATE)).digest, 'skills/triage/SKILL.md')).toContain('Second.');

  rmSync(upstream.folder, { recursive: true });
  await expectRefusal(machine, UPDATE, 1, 'fetch-failed');
  expect(await machine.ok([...UPDATE, '--source', digest])).toMatchObject({ digest });
});

test('sync gives the pinned digest in another home after the repository has moved on', async () => {
  const { machine, upstream, first } = await setUp();
  await machine.git('init');
  const { digest } = await machine.ok([...INSTALL, '--project']);
  await upstream.commit({ 'kit/triage-more/SKILL.md': skill('Changed.') });
  await machine.ok([...INSTALL, '--project']);
  const text = projectText(machine);
  expect(JSON.parse(text).plugins).toEqual({
    greeter: { source: './greeter', digest, skillSourceCommit: first },
  });
  await upstream.commit({ 'kit/triage/SKILL.md': skill('Second.') });

  const other = { env: { FARERO_HOME: path.join(machine.root, 'other') } };
  const sync = ['plugins', 'sync', '--yes'];
  machine.write('farero.json', text.replace(first, 'main'));
  expect(await refusal(machine, sync, other)).toMatchObject({ code: 'commit-needed' });
  machine.write('farero.json', text);
  expect((await machine.ok(sync, other)).plugins).toMatchObject([{ digest, changed: true }]);
  expect((await machine.ok([...UPDATE, '--project'], other)).digest).not.toBe(digest);
});

test("the named branch is used, the package's own skill is kept, and a missing one only warns", async () => {
  const { machine, upstream, read } = await setUp({
    branch: 'stable',
    skills: ['triage', 'triage-more', 'gone'],
  });
  await upstream.git('branch', 'stable');
  await upstream.commit({ 'kit/triage/SKILL.md': skill('Second.') });
  machine.write('greeter/skills/triage-more/SKILL.md', skill('Mine.'));
  const { digest, review } = await machine.ok(INSTALL);
  expect(read(digest, 'skills/triage/SKILL.md')).toContain('First.');
  expect(read(digest, 'skills/triage-more/SKILL.md')).toContain('Mine.');
  expect(skillsOf(review)).toEqual({ triage: 'available', 'triage-more': 'available', gone: 'unavailable' });
  expect(review.diagnostics).toMatchObject([{ code: 'not-upstream', file: 'skills/gone' }]);
});

test("a link, or a name that collides with the package's, replaces nothing", async () => {
  const { machine, upstream } = await setUp();
  await machine.ok(INSTALL);
  const twin = machine.write('greeter/licenses/KIT.txt', '');
  expect((await expectRefusal(machine, UPDATE, 3, 'invalid-package')).diagnostics).toMatchObject([
    { code: 'name-collision' },
  ]);
  rmSync(twin);
  symlinkSync('../../LICENSE', path.join(upstream.folder, 'kit/triage/terms'));
  await upstream.commit();
  expect((await expectRefusal(machine, UPDATE, 3, 'invalid-package')).diagnostics).toMatchObject([
    { code: 'link' },
  ]);
});
