import { fileURLToPath } from 'node:url';
import { validatePackage } from '@farero/manifest';
import { resolveRoles } from '@farero/roles';
import { expect, test } from 'vitest';
import { OFFLINE_MODELS } from '../../src/index.ts';

const report = await validatePackage(
  fileURLToPath(new URL('../../../../examples/change-review', import.meta.url)),
);
const offer = (name, ...ids) => ({ name, models: ids.map((id) => ({ id, efforts: ['high'] })) });
const claude = offer('claude', 'opus', 'fable', 'sonnet', 'haiku');
const codex = offer('codex', 'gpt-6.2-sol', 'gpt-6-astra');

function firstChoices(providers, models?) {
  const { roles, workflows } = report.package;
  const packageRoles = new Map(Object.entries(roles).map(([name, role]) => [`change-review/${name}`, role]));
  const selectors = workflows['change-review'].roles.map((name) => `change-review/${name}`);
  const context = { packageRoles, providers, user: {}, project: {}, unmet: () => undefined };
  const resolution = resolveRoles(context, { selectors, models });
  return resolution.ok ? resolution.roles.map((role) => role.models[0].model) : resolution;
}

test('the example is valid, with no warning and every component available', () => {
  expect(report.diagnostics).toEqual([]);
  expect(new Set(report.components.map(({ status }) => status))).toEqual(new Set(['available']));
});

test.each([
  ['Claude', [claude], ['sonnet', 'opus', 'fable']],
  ['Codex', [codex], ['gpt-6.2-sol', 'gpt-6.2-sol', 'gpt-6-astra']],
  ['both', [claude, codex], ['sonnet', 'opus', 'gpt-6-astra']],
])('it resolves on %s as its README says', (_name, providers, expected) => {
  expect(firstChoices(providers)).toEqual(expected);
});

test('it resolves on the offline agent', () => {
  const models = new Map(
    OFFLINE_MODELS.map(({ id }) => [`change-review/${id}`, [{ model: `offline/${id}` }]]),
  );
  const offline = { name: 'offline', models: OFFLINE_MODELS };
  expect(firstChoices([offline], models)).toEqual(['lead', 'reviewer', 'skeptic']);
});
