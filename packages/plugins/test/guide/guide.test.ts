import fc from 'fast-check';
import { expect, test } from 'vitest';
import { requestedPage } from '../../src/guide/page.ts';
import { USER_CALLER, readGuide, snapshotSource } from '../../src/index.ts';
import { failureOf, searchCommand, workbench } from '../fixtures/workbench.ts';

const skill = (name, body = 'Do it.') => `---\nname: ${name}\ndescription: About ${name}.\n---\n${body}`;

async function guideOf(declarations) {
  const { engine, writePackage } = workbench();
  const pinned = await snapshotSource(
    engine,
    writePackage('demo', { instructions: 'Be brief.', ...declarations }),
  );
  const read = (request, caller = {}) =>
    readGuide([{ pinned, config: { depth: 2 } }], request, {
      ...USER_CALLER,
      hasKey: () => false,
      ...caller,
    });
  return { read, handle: `demo@${pinned.digest}` };
}

test('the catalog gives instructions, configuration, inputs, and what this caller can use', async () => {
  const { read, handle } = await guideOf({
    credentials: { token: { required: true } },
    commands: { search: { ...searchCommand, stdin: { credentials: ['token'] } } },
    roles: { finder: { requires: { commands: ['search'] } } },
    workflows: { go: { roles: ['finder'] } },
    skills: { team: { delegation: true }, web: { browser: true }, find: { requiresCommands: ['search'] } },
    files: {
      'search.mjs': '',
      'skills/broken/SKILL.md': 'No frontmatter.',
      ...Object.fromEntries(
        ['plain', 'team', 'web', 'find'].map((name) => [`skills/${name}/SKILL.md`, skill(name)]),
      ),
    },
  });
  const statuses = ({ skills }) => Object.fromEntries(skills.map(({ name, status }) => [name, status]));

  const catalog = await read({ plugin: 'demo' });
  expect(catalog).toMatchObject({
    handle,
    instructions: 'Be brief.',
    config: { depth: 2 },
    commands: [{ name: 'search', inputs: searchCommand.inputs, status: 'unavailable' }],
  });
  expect(statuses(catalog)).toEqual({
    broken: 'skipped',
    plain: 'available',
    team: 'unavailable',
    web: 'unavailable',
    find: 'unavailable',
  });
  expect(catalog.skills.flatMap(({ instructions }) => instructions ?? [])).toEqual([skill('plain')]);
  expect(statuses(await read({ plugin: 'demo' }, { delegation: true, browser: true }))).toMatchObject({
    team: 'available',
    web: 'available',
    find: 'unavailable',
  });
  expect(catalog.components.filter(({ kind }) => kind !== 'extension')).toMatchObject([
    { name: 'finder', status: 'unavailable', reason: expect.stringContaining('keys set demo token') },
    { name: 'go', status: 'unavailable', reason: expect.stringContaining('the role finder') },
  ]);

  const withKey = await read({ plugin: 'demo' }, { hasKey: () => true });
  expect([statuses(withKey).find, withKey.commands[0].status]).toEqual(['available', 'available']);
  const asReader = await read({ plugin: 'demo' }, { hasKey: () => true, readOnly: true });
  expect(asReader.skills.find(({ name }) => name === 'find').reason).toContain('read-only role cannot');
  expect(asReader.components.find(({ name }) => name === 'go').status).toBe('available');
  expect(await read({})).toMatchObject({ plugins: [{ plugin: 'demo', handle }] });
});

test('a long skill is left out of the catalog, and arrives whole in pages', async () => {
  const text = skill('long', 'a🙂'.repeat(40_000));
  const { read } = await guideOf({
    files: { 'skills/long/SKILL.md': `\uFEFF${text}`, 'skills/long/refs/a.md': 'A' },
  });
  const catalog = await read({ plugin: 'demo' });
  expect(catalog.skillsNote).toContain('one skill at a time');
  expect(catalog.skills[0].instructions).toBeUndefined();

  const pages = [];
  for (let offset = 0; offset !== undefined; offset = pages.at(-1).nextOffset) {
    pages.push(await read({ plugin: 'demo', skill: 'long', offset }));
  }
  expect(pages.map(({ instructions }) => instructions).join('')).toBe(text);
  expect(pages[0]).toMatchObject({
    length: text.length,
    files: ['refs/a.md'],
    packageInstructions: 'Be brief.',
  });
  expect(pages[1]).not.toHaveProperty('packageInstructions');
  expect(await read({ skill: 'long', file: './refs/a.md' })).toMatchObject({
    file: 'refs/a.md',
    text: 'A',
    length: 1,
  });
});

test('following nextOffset returns any text whole', () => {
  const texts = fc.oneof(fc.string({ unit: 'binary', size: 'medium' }), fc.string({ unit: 'grapheme' }));
  fc.assert(
    fc.property(texts, fc.integer({ min: 2, max: 9 }), (whole, size) => {
      const pages = [];
      for (let offset = 0; offset !== undefined; offset = pages.at(-1).position.nextOffset) {
        pages.push(requestedPage(whole, offset, size));
      }
      expect(pages.map(({ text }) => text).join('')).toBe(whole);
      expect(pages.every(({ text }) => text.isWellFormed())).toBe(true);
    }),
    { seed: 2, numRuns: 300 },
  );
});

test('no page splits a character, wherever it is asked to start', () => {
  const texts = fc.string({ unit: fc.constantFrom('a', '🙂'), minLength: 1, maxLength: 30 });
  fc.assert(
    fc.property(texts, fc.nat(), fc.integer({ min: 2, max: 9 }), (whole, start, size) => {
      const { text, position } = requestedPage(whole, start % whole.length, size);
      expect(text.isWellFormed()).toBe(true);
      expect(text.length).toBeOneOf(Array.from({ length: size }, (_, i) => i + 1));
      expect(whole.slice(position.offset, position.nextOffset)).toBe(text);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test.each([
  [{ plugin: 'dmeo' }, 'unknown-package', /Did you mean demo/],
  [{ skill: 'constructor' }, 'unknown-skill', /Choose from: one, two/],
  [{ skill: 'broken' }, 'skill-unavailable', /Choose from: one, two/],
  [{ plugin: 'demo', file: 'notes.md' }, 'missing-skill', /Add skill/],
  [{ skill: 'one', file: 'note.md' }, 'unknown-file', /Did you mean notes.md/],
  [{ skill: 'one', file: '../two/SKILL.md' }, 'outside-skill', /relative/],
  [{ skill: 'one', file: 'a\\..\\..\\..\\plugin.json' }, 'outside-skill', /relative/],
  [{ skill: 'one', file: '/notes.md' }, 'outside-skill', /relative/],
  [{ skill: 'one', file: 'image.png' }, 'not-utf8', /UTF-8/],
  [{ skill: 'one', file: 'large.txt' }, 'file-too-large', /1 MiB/],
  [{ skill: 'one', max_chars: 999 }, 'invalid-page-size', /1000 to 40000/],
  [{ skill: 'one', max_chars: 40_001 }, 'invalid-page-size', /1000 to 40000/],
  [{ skill: 'one', offset: -1 }, 'invalid-offset', /nextOffset/],
  [{ skill: 'one', offset: 9999 }, 'invalid-offset', /nextOffset/],
])('%j is refused with what would be accepted', async (request, code, hint) => {
  const { read } = await guideOf({
    files: {
      'skills/one/SKILL.md': skill('one'),
      'skills/one/notes.md': 'Notes.',
      'skills/one/image.png': Buffer.from([0x89, 0x50]),
      'skills/one/large.txt': 'x'.repeat(2 ** 20 + 1),
      'skills/two/SKILL.md': skill('two'),
      'skills/broken/SKILL.md': 'No frontmatter.',
    },
  });
  expect(await failureOf(read(request))).toMatchObject({ code, hint: expect.stringMatching(hint) });
});
