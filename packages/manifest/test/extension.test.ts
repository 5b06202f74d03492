import { expect, test } from 'vitest';
import { extended, skill, statuses, validate } from './fixture.ts';

const check = (extension, files = {}) =>
  validate({ 'plugin.json': extended(extension), 'run.mjs': '', ...files });
const command = (more = {}) => ({ runtime: 'node', entry: './run.mjs', ...more });
const text = { type: 'string', maxLength: 3 };
const source = { repository: 'acme/skills', root: 'skills', skills: ['far'] };

test('fills in defaults and reads instruction files', async () => {
  const { package: pkg, diagnostics } = await check(
    {
      instructionsFile: './all.md',
      credentials: { key: {} },
      commands: {
        run: command({ inputs: { q: text }, argv: ['', { input: 'q' }], stdin: { credentials: ['key'] } }),
      },
      skills: { a: { requiresCommands: ['run'], delegation: true } },
      roles: {
        lead: { instructionsFile: 'lead.md', models: [{ model: 'm', effort: 'any' }] },
        constructor: {},
      },
      workflows: { go: { roles: ['lead', 'constructor'] } },
    },
    { 'all.md': 'For all.', 'lead.md': '\ufeff-lead "it"\r\n🙂\r\n', 'skills/a/SKILL.md': skill('a') },
  );
  expect(diagnostics).toEqual([]);
  expect(pkg.instructions).toBe('For all.');
  expect(pkg.roles.lead).toEqual({
    instructions: '-lead "it"\n🙂\n',
    readOnly: false,
    concurrent: false,
    models: [{ model: 'm', effort: 'any' }],
    requires: { commands: [], browser: false, independentFrom: [] },
  });
  expect(pkg.commands.run).toMatchObject({
    entry: 'run.mjs',
    workspace: 'none',
    readOnly: false,
    credentials: ['key'],
  });
  expect(pkg.credentials.key).toEqual({ required: false, maxBytes: 8192 });
  expect(pkg.skills.a.requires).toEqual({ commands: ['run'], delegation: true, browser: false });
});

const role = (declared) => ({ roles: { a: declared } });
const run = (declared) => ({ commands: { c: command(declared) } });
const field = (declared) => ({ config: { f: declared } });

test.each([
  ['/version', 'missing-key', { version: undefined }],
  ['/roles/a/readonly', 'unknown-key', role({ readonly: true })],
  ['/roles/a~1b', 'invalid-name', { roles: { 'a/b': {} } }],
  ['/roles/__proto__', 'invalid-name', { roles: { ['__proto__']: {} } }],
  ['/roles/a/instructionsFile', 'conflicting-keys', role({ instructions: 'x', instructionsFile: 'run.mjs' })],
  ['/roles/a/instructionsFile', 'invalid-value', role({ instructionsFile: 'run.mjs' })],
  ['/roles/a/instructionsFile', 'missing-file', role({ instructionsFile: 'Run.mjs' })],
  ['/roles/a/requires/independentFrom/0', 'self-reference', role({ requires: { independentFrom: ['a'] } })],
  [
    '/roles/a/requires/independentFrom/0',
    'unknown-reference',
    role({ requires: { independentFrom: ['valueOf'] } }),
  ],
  ['/roles/a/requires/commands/0', 'unknown-reference', role({ requires: { commands: ['c'] } })],
  ['/workflows/w/roles', 'invalid-value', { workflows: { w: { roles: [] } } }],
  ['/workflows/w/roles/1', 'invalid-value', { ...role({}), workflows: { w: { roles: ['a', 'a'] } } }],
  ['/workflows/w/roles/0', 'unknown-reference', { workflows: { w: { roles: ['constructor'] } } }],
  ['/commands/c/runtime', 'invalid-value', run({ runtime: 'python' })],
  ['/commands/c/entry', 'invalid-path', run({ entry: '../run.mjs' })],
  ['/commands/c/entry', 'invalid-path', run({ entry: '/run.mjs' })],
  ['/commands/c/entry', 'invalid-path', run({ entry: '.\\run.mjs' })],
  ['/commands/c/entry', 'missing-file', run({ entry: './' })],
  ['/commands/c/argv/0/input', 'unknown-reference', run({ argv: [{ input: 'q' }] })],
  ['/commands/c/argv/0/config', 'unknown-reference', run({ argv: [{ config: 'q' }] })],
  ['/commands/c/argv/0/config', 'unknown-key', run({ argv: [{ input: 'q', config: 'q' }] })],
  ['/commands/c/stdin/credentials/0', 'unknown-reference', run({ stdin: { credentials: ['k'] } })],
  ['/commands/c/inputs/q/default', 'invalid-field', run({ inputs: { q: { ...text, default: 'long' } } })],
  ['/config/f/maxLength', 'missing-key', field({ type: 'string' })],
  ['/config/f/minLength', 'invalid-field', field({ ...text, minLength: 4 })],
  ['/config/f/enum/1', 'invalid-field', field({ ...text, enum: ['a', 'long'] })],
  ['/config/f/minimum', 'invalid-field', field({ type: 'integer', minimum: 2, maximum: 1 })],
  ['/config/f/default', 'wrong-type', field({ type: 'boolean', default: 'true' })],
  ['/skillSource/root', 'invalid-path', { skillSource: { ...source, root: '..' } }],
  [
    '/skillSource/references/.git~1x',
    'invalid-path',
    { skillSource: { ...source, references: { '.git/x': 'x' } } },
  ],
])('%s: %s', async (at, code, extension) => {
  const report = await check(extension);
  expect(report.package).toBeUndefined();
  expect(report.diagnostics).toMatchObject([
    {
      severity: 'error',
      code,
      pointer: `/extensions/ai.farero${at}`,
      line: expect.any(Number),
      fix: expect.any(String),
    },
  ]);
});

test('an instructions file in UTF-16 is an error that names the file', async () => {
  const report = await check({ instructionsFile: 'a.md' }, { 'a.md': Buffer.from('\ufeffHi', 'utf16le') });
  expect(report.diagnostics).toMatchObject([{ severity: 'error', code: 'not-utf8', file: 'a.md' }]);
});

test('an unknown version leaves the portable components', async () => {
  const report = await check({ version: '9', roles: 'anything' }, { 'skills/a/SKILL.md': skill('a') });
  expect(statuses(report, 'extension')).toEqual({ 'ai.farero': 'unavailable' });
  expect(statuses(report, 'skill')).toEqual({ a: 'available' });
  expect(report.package.roles).toEqual({});
});

test('an unknown key is an unavailable component, and warns only if it looks like a typo', async () => {
  const report = await check({ native: {}, role: {} });
  expect(statuses(report, 'extension')).toEqual({
    'ai.farero': 'available',
    native: 'unavailable',
    role: 'unavailable',
  });
  expect(report.diagnostics).toMatchObject([{ severity: 'warning', fix: 'Did you mean roles?' }]);
});

test('requirements may name a skill of skillSource, and only warn for an absent one', async () => {
  const report = await check({ skillSource: source, skills: { far: {}, gone: {} } });
  expect(report.diagnostics).toMatchObject([
    { severity: 'warning', pointer: '/extensions/ai.farero/skills/gone' },
  ]);
  expect(statuses(report, 'skill')).toEqual({ far: 'unavailable' });
});

test('a fetched skill takes the name that the manifest lists', async () => {
  const report = await check({ skillSource: source }, { 'skills/far/SKILL.md': skill('Other Name') });
  expect(report.package.skills).toMatchObject({ far: { name: 'far' } });
});

test('what needs an unavailable component is unavailable too', async () => {
  const elsewhere = process.platform === 'win32' ? 'linux' : 'win32';
  const report = await check(
    {
      commands: { ok: command(), web: command({ browser: {} }), other: command({ platforms: [elsewhere] }) },
      skills: { a: { requiresCommands: ['web'] } },
      roles: {
        writer: { requires: { commands: ['ok'] } },
        reader: { readOnly: true, requires: { commands: ['ok'] } },
        surfer: { requires: { commands: ['web'] } },
        loner: { delegation: false },
      },
      workflows: {
        alone: { roles: ['loner'] },
        stuck: { roles: ['loner', 'writer'] },
        surf: { roles: ['writer', 'surfer'] },
      },
    },
    { 'skills/a/SKILL.md': skill('a') },
  );
  const unavailable = report.components.filter(({ status }) => status === 'unavailable');
  expect(unavailable.map(({ name }) => name)).toEqual([
    'web',
    'other',
    'a',
    'reader',
    'surfer',
    'stuck',
    'surf',
  ]);
  expect(unavailable.at(-1).reason).toMatch(/surfer.*web.*browser/);
});
