import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { createMachine, EXAMPLE } from '../support/farero.ts';
import { AGENT } from '../support/team.ts';

const REVIEW = 'change-review/change-review';

test.each([
  ['plugins', 'farero plugins install'],
  ['providers', 'farero providers add'],
  ['runs', 'farero demo'],
])('an empty list of %s says what to type next', async (noun, next) => {
  const { run, ok } = createMachine();
  expect(await run([noun, 'list'])).toMatchObject({
    exitCode: 0,
    stdout: '',
    stderr: expect.stringContaining(next),
  });
  expect(await ok([noun, 'list'])).toMatchObject({ ok: true, status: 'completed', [noun]: [] });
});

test('a provider is added with its models, listed and removed', async () => {
  const machine = createMachine();
  const add = [
    'providers',
    'add',
    'mine',
    '--pass-env',
    'A',
    '--pass-env',
    'B',
    '--',
    ...AGENT,
    '--json',
    '-C',
  ];
  const added = await machine.run(add);
  expect(added).toMatchObject({ exitCode: 0, stdout: expect.stringMatching(/^Added the provider mine/) });
  const settings = JSON.parse(readFileSync(path.join(machine.home, 'settings.json'), 'utf8'));
  expect(settings.providers.mine).toMatchObject({ command: [...AGENT, '--json', '-C'], passEnv: ['A', 'B'] });

  const [provider] = (await machine.ok(['providers', 'list'])).providers;
  expect(provider.models.map(({ id }) => id)).toContain('skeptic');
  expect((await machine.run(['providers', 'list'])).stdout).toMatch(/Models +.*skeptic/);
  await machine.ok(['providers', 'remove', 'mine']);
  expect((await machine.ok(['providers', 'list'])).providers).toEqual([]);
});

test("--env sets a provider's variables, and adding it again keeps the others", async () => {
  const { home, ok, json } = createMachine();
  await ok(['providers', 'add', 'mine', '--model', 'm', '--env', 'A=1=2', '--env', 'B=', '--', ...AGENT]);
  await ok(['providers', 'add', 'mine', '--env', 'B=3']);
  for (const bad of ['A', 'MY VAR=1'])
    expect((await json(['providers', 'add', 'mine', '--env', bad])).receipt.ok).toBe(false);
  const settings = JSON.parse(readFileSync(path.join(home, 'settings.json'), 'utf8'));
  expect(settings.providers.mine.env).toEqual({ A: '1=2', B: '3' });
});

test('--env refuses a secret without showing or saving it, and takes a setting that is only named like one', async () => {
  const { home, ok, run } = createMachine();
  const secret = 'sk-dummy-4f9Qz81LmX';
  await ok([
    'providers',
    'add',
    'mine',
    '--model',
    'm',
    '--env',
    'MAX_TOKENS=10000000',
    '--env',
    'API_KEY=none',
    '--',
    ...AGENT,
  ]);
  for (const [name, value] of [
    ['OPENAI_API_KEY', secret],
    ['BASE_URL', `http://me:${secret}@127.0.0.1/v1`],
  ]) {
    const { exitCode, stdout, stderr } = await run(['providers', 'add', 'mine', '--env', `${name}=${value}`]);
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining(`--pass-env ${name}`)]);
    expect(stdout + stderr + readFileSync(path.join(home, 'settings.json'), 'utf8')).not.toContain(secret);
  }
});

test("a provider's models are listed by maker", async () => {
  const { run, ok } = createMachine();
  const models = ['opus', 'gpt-6-astra', 'haiku'].flatMap((model) => ['--model', model]);
  await ok(['providers', 'add', 'mine', ...models, '--', ...AGENT]);
  expect((await run(['providers', 'list'])).stdout).toMatch(
    /Models +anthropic: opus, haiku\n +openai: gpt-6-astra\n$/,
  );
});

test('roles and templates say why they are unavailable', async () => {
  const { run, ok } = createMachine();
  await ok(['plugins', 'install', EXAMPLE, '--yes']);
  expect((await ok(['workflows', 'list'])).workflows).toMatchObject([
    { name: REVIEW, status: 'unavailable' },
    { name: 'change-build/change-build', status: 'unavailable' },
  ]);
  expect((await run(['workflows', 'list'])).stdout).toMatch(/unavailable.*Reason +No provider/s);
  expect((await ok(['roles', 'list'])).roles).toHaveLength(6);
  expect((await run(['roles', 'list'])).stdout).toMatch(/skeptic +read-only +unavailable: No provider/);
});

test('roles show and workflows plan explain each choice of model', async () => {
  const { run, ok } = createMachine();
  await ok(['plugins', 'install', EXAMPLE, '--yes']);
  const models = ['sonnet', 'opus', 'haiku', 'fable'].flatMap((model) => ['--model', model]);
  await ok(['providers', 'add', 'mine', ...models, '--', ...AGENT]);

  expect((await ok(['roles', 'show', 'lead'])).role).toMatchObject({ selector: 'change-review/lead' });
  const shown = (await run(['roles', 'show', 'lead'])).stdout;
  expect(shown).toMatch(
    /Access +read-only\n +Models +mine\/sonnet \(from the package\)\n +Skipped +gpt-6.2-sol: /,
  );

  const choices = ['--model', 'reviewer=opus,haiku', '--model', 'skeptic=opus,fable', '--sandbox', 'off'];
  const { stdout } = await run(['workflows', 'plan', REVIEW, ...choices]);
  const skeptic = stdout.slice(stdout.indexOf('\nchange-review/skeptic'));
  expect(stdout).toContain('mine/opus → mine/haiku (from --model)');
  expect(skeptic).toMatch(
    /read-only, level copy.*mine\/fable.*Skipped +\S*opus: .*Independent of +\S+reviewer/s,
  );
  expect((await ok(['runs', 'list'])).runs).toEqual([]);
});

test('graph prints Markdown with three Mermaid diagrams', async () => {
  const { run, ok } = createMachine();
  const args = ['workflows', 'graph', REVIEW, '--from', EXAMPLE];
  const { mermaid, graph } = await ok(args);
  const diagrams = [...mermaid.matchAll(/```mermaid\n(.*?)\n```/gs)].map(([, diagram]) => diagram);
  expect(diagrams).toEqual([graph.delegation, graph.run, graph.task]);
  expect((await run(args)).stdout).toBe(mermaid);
});
