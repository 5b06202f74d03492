import { cpSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { openFarero } from '@farero/sdk';
import { expect, onTestFinished, test } from 'vitest';
import { createRepository } from '../scenarios/support/team.ts';
import { createMachine, EXAMPLE } from '../support/farero.ts';
import { AGENT, writeTeam } from '../support/team.ts';

const REVIEW = 'change-review/change-review';
const BUILD = 'change-build/change-build';
const VENDOR = [
  process.execPath,
  path.join(import.meta.dirname, '../../../../tools/docs/test/vendor-agent.mjs'),
];
const OFFERED = {
  claude: ['opus', 'fable', 'sonnet'],
  codex: ['gpt-6.2-sol', 'gpt-6-astra'],
  gemini: ['gemini-3-pro', 'gemini-3-flash'],
};

async function newcomer(...vendors) {
  const machine = createMachine();
  await createRepository(machine);
  const providers = vendors.map((name) => [name, { command: [...VENDOR, ...OFFERED[name]] }]);
  machine.write('../home/settings.json', { sandbox: 'off', providers: Object.fromEntries(providers) });
  const plan = async (name, ...flags) =>
    (await machine.ok(['workflows', 'plan', name, 'Go.', ...flags])).plan;
  return { ...machine, plan };
}

/** A copy of change-review that can be told from the bundled one. */
function ownReview({ work, write }) {
  cpSync(EXAMPLE, path.join(work, 'ours'), { recursive: true });
  write('ours/roles/lead.md', 'Lead it our way.');
  return './ours';
}

test('review and build run with no install, once for an operation id', async () => {
  const { ok } = await newcomer();
  const review = ['review', 'Mind the tests.', '--simulate', '--operation', 'first'];
  const { run } = await ok(review);
  expect(run).toMatchObject({ status: 'completed', plan: { workflow: REVIEW } });
  expect(run.plan.objective).toMatch(/Mind the tests\.$/);
  expect((await ok(review)).run.id).toBe(run.id);

  const built = (await ok(['build', 'Add a <b> tag.', '--simulate'])).run;
  expect(built).toMatchObject({
    status: 'completed',
    plan: { workflow: BUILD, objective: 'Add a <b> tag.' },
  });
  expect(built.plan.roles.map(({ readOnly }) => readOnly)).toEqual([true, false, true]);
  expect((await ok(['runs', 'verify', 'last'])).verified).toBe(true);
  expect((await ok(['plugins', 'list'])).plugins).toEqual([]);
});

test('build with no text is refused', async () => {
  const { json } = await newcomer();
  expect((await json(['build', '--simulate'])).receipt.error.code).toBe('objective-needed');
});

test('listings show them, and store nothing', async () => {
  const { ok, home } = createMachine();
  expect((await ok(['workflows', 'list'])).workflows.map(({ name }) => name)).toEqual([REVIEW, BUILD]);
  expect((await ok(['roles', 'show', 'builder'])).role.independentFrom).toEqual(['change-build/reviewer']);
  expect(readdirSync(path.join(home, 'revisions'))).toEqual([]);
  expect((await ok(['workflows', 'graph', BUILD])).mermaid).toContain('builder');
  expect((await ok(['plugins', 'inspect', 'change-build'])).name).toBe('change-build');
});

test.each([
  [['claude'], ['sonnet', 'opus', 'fable']],
  [['codex'], ['gpt-6.2-sol', 'gpt-6.2-sol', 'gpt-6-astra']],
  [
    ['claude', 'codex'],
    ['sonnet', 'opus', 'gpt-6-astra'],
  ],
])('both resolve with %s', async (vendors, models) => {
  const { plan } = await newcomer(...vendors);
  for (const name of [REVIEW, BUILD])
    expect((await plan(name)).roles.map((role) => role.models[0].model)).toEqual(models);
});

test('with no provider, or with other models, the error has the command to type', async () => {
  const bare = await newcomer();
  expect((await bare.json(['review'])).receipt.error.hint).toContain('farero providers add claude');

  const { json, ok, plan } = await newcomer('gemini');
  for (const [command, name] of [
    ['review', REVIEW],
    ['build', BUILD],
  ]) {
    const { hint } = (await json([command, 'Go.'])).receipt.error;
    await ok(/farero (roles setup \S+)$/.exec(hint)[1].split(' '));
    const [, second, third] = (await plan(name)).roles.map((role) => role.models[0].model);
    expect([second, third].sort()).toEqual(OFFERED.gemini.toSorted());
  }
});

test("a team's choices and configuration apply to them, with no warning", async () => {
  const { ok, run, plan, work } = await newcomer('claude');
  await ok(['roles', 'create', 'ours', '--read-only', '--instructions', 'Mind the locks.', '--project']);
  await ok(['roles', 'bind', 'skeptic', 'ours', '--project']);
  await ok(['roles', 'set-model', 'change-build/builder', 'sonnet', '--project']);
  await ok(['plugins', 'config', 'change-review', '--set', 'minSeverity=high', '--project']);
  expect(JSON.parse(readFileSync(path.join(work, 'farero.json'), 'utf8'))).not.toHaveProperty('plugins');

  const { config, roles } = await plan(REVIEW);
  expect([config.minSeverity, roles[2].boundTo]).toEqual(['high', 'ours']);
  expect((await plan(BUILD)).roles[1].models[0].model).toBe('sonnet');
  for (const name of [REVIEW, BUILD])
    expect((await run(['workflows', 'plan', name])).stderr).not.toContain('does not exist');
});

test('an installed package takes its place, and is not replaced while it is disabled', async () => {
  const machine = await newcomer('claude');
  const { ok, json, plan } = machine;
  await ok(['plugins', 'install', ownReview(machine), '--yes']);
  expect((await plan(REVIEW)).roles[0].instructions).toBe('Lead it our way.');
  await ok(['plugins', 'disable', 'change-review']);
  expect((await json(['review'])).receipt.error.code).toBe('package-disabled');
  expect((await ok(['demo', '--sandbox', 'off'])).run.plan.packages[0].source).toBe(EXAMPLE);
  await ok(['plugins', 'remove', 'change-review', '--yes']);
  expect((await plan(REVIEW)).packages[0].source).toBe(EXAMPLE);
});

test('so does a pin, which is refused until it is synced', async () => {
  const machine = await newcomer('claude');
  await machine.ok(['plugins', 'install', ownReview(machine), '--project', '--yes']);
  const teammate = { env: { FARERO_HOME: path.join(machine.root, 'teammate') } };
  const review = ['review', '--simulate', '--sandbox', 'off'];
  expect((await machine.json(review, teammate)).receipt.error.hint).toContain('farero plugins sync');
  await machine.ok(['plugins', 'sync', '--yes'], teammate);
  expect((await machine.ok(review, teammate)).run.plan.roles[0].instructions).toBe('Lead it our way.');
});

test("change-build works in a private clone also if a form's box for that is left unticked", async () => {
  const { home, work } = await newcomer();
  const farero = openFarero({ home, cwd: work });
  onTestFinished(() => farero.close());
  expect((await farero.workflows.plan(BUILD, { simulate: true, worktree: false })).worktree).toBe(true);
});

test('review records findings with an installed copy that does not ask for them', async () => {
  const machine = await newcomer();
  const source = ownReview(machine);
  const manifest = JSON.parse(readFileSync(path.join(EXAMPLE, 'plugin.json'), 'utf8'));
  delete manifest.extensions['dev.farero-workflows'];
  machine.write('ours/plugin.json', manifest);
  await machine.ok(['plugins', 'install', source, '--yes']);
  const { plan } = (await machine.ok(['review', '--simulate'])).run;
  expect([plan.roles[0].instructions, plan.findings]).toEqual([expect.stringContaining('our way'), true]);
});

test('a bare name still means the role of an installed package, or a local one', async () => {
  const machine = createMachine();
  const { ok, json } = machine;
  expect((await json(['roles', 'show', 'lead'])).receipt.error.code).toBe('ambiguous-role');
  await ok(['providers', 'add', 'mine', '--', ...AGENT]);
  await ok(['plugins', 'install', writeTeam(machine), '--yes']);
  expect((await ok(['roles', 'show', 'lead'])).role.selector).toBe('team/lead');
  expect((await ok(['roles', 'set-model', 'lead', 'lead'])).roles[0].selector).toBe('team/lead');
  await ok(['roles', 'create', 'builder', '--project']);
  expect((await ok(['roles', 'set-model', 'builder', 'lead'])).roles[0].selector).toBe('builder');
});
