import { expect, test } from 'vitest';
import { manifest, statuses, validate } from './fixture.ts';

const TEAM = {
  version: '0.1',
  roles: { lead: {}, reviewer: {}, spare: {} },
  workflows: { go: { roles: ['lead', 'reviewer'] } },
};
const check = (options, { namespace = 'dev.farero-workflows', team = TEAM } = {}) =>
  validate({ 'plugin.json': manifest({ extensions: { 'ai.farero': team, [namespace]: options } }) });
const go = (options) => ({ workflows: { go: options } });

test.each([[['reviewer']], [['all']]])('a template takes requireRoles %j', async (requireRoles) => {
  const report = await check(go({ requireRoles }));
  expect(report.diagnostics).toEqual([]);
  expect(report.package.workflows.go).toEqual({ roles: ['lead', 'reviewer'], requireRoles });
  expect(statuses(report, 'extension')['dev.farero-workflows']).toBe('available');
});

test.each([
  [go({ requireRoles: ['reveiwer'] }), '/workflows/go/requireRoles/0', 'Did you mean reviewer?'],
  [go({ requireRoles: ['spare'] }), '/workflows/go/requireRoles/0', 'not one of its roles'],
  [go({ requireRoles: 'reviewer' }), '/workflows/go/requireRoles', 'list'],
  [go({ requiredRoles: [] }), '/workflows/go/requiredRoles', 'Did you mean requireRoles?'],
  [{ workflows: { og: {} } }, '/workflows/og', 'No template is named'],
  [{ workflow: {} }, '/workflow', 'Did you mean workflows?'],
])('%j is an error', async (options, pointer, words) => {
  const { package: pkg, diagnostics } = await check(options);
  expect(pkg).toBeUndefined();
  expect(diagnostics).toMatchObject([
    { severity: 'error', pointer: `/extensions/dev.farero-workflows${pointer}`, line: expect.any(Number) },
  ]);
  expect(`${diagnostics[0].message} ${diagnostics[0].fix}`).toContain(words);
});

test('a misspelt namespace gets a warning', async () => {
  const { diagnostics } = await check(go({}), { namespace: 'dev.farero-workflow' });
  expect(diagnostics).toMatchObject([{ severity: 'warning', fix: 'Did you mean dev.farero-workflows?' }]);
});

test('options add no error of their own when the templates cannot be read', async () => {
  const { diagnostics } = await check(go({ requireRoles: ['reviewer'] }), {
    team: { ...TEAM, version: '9' },
  });
  expect(diagnostics).toMatchObject([{ code: 'unsupported-version' }]);
});
