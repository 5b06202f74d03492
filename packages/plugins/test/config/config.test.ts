import { existsSync } from 'node:fs';
import { loadSettings } from '@farero/store';
import { expect, test } from 'vitest';
import { configurePackage, installPackage, openPackage, resolveConfig } from '../../src/index.ts';
import { approve, failureOf, workbench } from '../fixtures/workbench.ts';

const fields = {
  heading: { type: 'string', maxLength: 8, default: 'Hello' },
  depth: { type: 'integer', minimum: 1, maximum: 9, default: 1 },
  loud: { type: 'boolean', default: false },
};

async function installed(config = fields) {
  const bench = workbench();
  const { engine, home } = bench;
  await installPackage(engine, bench.writePackage('demo', { config }), { approve });
  const resolve = async () =>
    resolveConfig(await openPackage(engine, 'demo'), await loadSettings(home, engine.cwd));
  return { ...bench, resolve, configure: (change) => configurePackage(engine, 'demo', change) };
}

test("the project's values win over the user's, and those over the defaults", async () => {
  const { configure, resolve } = await installed();
  await configure({ set: { depth: '2', heading: '42' } });
  const view = await configure({ set: { depth: '3' }, project: true });
  expect(await resolve()).toEqual({ heading: '42', depth: 3, loud: false });
  expect(view.fields.map(({ from }) => from)).toEqual(['user', 'project', 'default']);
  expect((await configure({ unset: ['depth'], project: true })).config.depth).toBe(2);
});

test('a missing required field is refused with the command that sets it', async () => {
  const { configure, resolve } = await installed({ constructor: { type: 'boolean', required: true } });
  expect(await failureOf(resolve())).toMatchObject({
    status: 'refused',
    hint: 'Run: farero plugins config demo --set constructor=VALUE',
  });
  await configure({ set: { constructor: 'true' } });
  expect(Object.entries(await resolve())).toEqual([['constructor', true]]);
});

test.each([
  [{ set: { loud: 'true', depth: '10' } }, /from 1 to 9/],
  [{ set: { loud: 'yes' } }, /true or false/],
  [{ set: { dept: '2' } }, /Did you mean depth/],
  [{ set: { loud: 'true' }, unset: ['dept'] }, /Did you mean depth/],
  [{ set: { loud: 'true' }, unset: ['loud'] }, /Keep one/],
])('%j saves nothing', async (change, hint) => {
  const { configure, home } = await installed();
  expect((await failureOf(configure(change))).hint).toMatch(hint);
  expect(existsSync(home.settingsFile)).toBe(false);
});

test('wrong values typed into a file are refused, and the hinted command removes them', async () => {
  const { configure, resolve, write } = await installed();
  write('farero.json', '{"config": {"demo": {"depth": "3", "__proto__": 1}}}');
  const error = await failureOf(resolve());
  expect(error.message).toMatch(/farero.json.*depth cannot be "3"/);
  expect(error.hint).toContain('config demo --unset __proto__ --unset depth --project');
  await configure({ unset: ['__proto__', 'depth'], project: true });
  expect((await resolve()).depth).toBe(1);
});
