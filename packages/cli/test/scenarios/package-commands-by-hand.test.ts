import { chmodSync, existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { createRepository, testSandboxed } from '../scenarios/support/team.ts';
import { evaluate, openLeash, withCommands } from '../support/commands.ts';
import { givenVariables } from '../support/variables.ts';

const greet = {
  runtime: 'node',
  entry: './greet.mjs',
  inputs: {
    who: { type: 'string', required: true, maxLength: 40 },
    times: { type: 'integer', minimum: 1, maximum: 3 },
    loud: { type: 'boolean', default: false },
  },
  argv: ['Good day', { input: 'who' }, { input: 'times' }, { input: 'loud' }, { config: 'depth' }],
};
const greeter = (extension = {}) =>
  withCommands(
    { commands: { greet }, ...extension },
    {
      'greet.mjs': `const [words, who, ...rest] = process.argv.slice(2); console.log(words + ', ' + who + '!', JSON.stringify(rest));`,
      'skills/manners/SKILL.md': `---\nname: manners\ndescription: How to greet.\n---\n${'🙂'.repeat(600)}`,
      'skills/manners/more.md': 'Bow.',
    },
  );

test('a command prints its greeting, and each value is one literal argument', async () => {
  const { run, words, call, ok } = await greeter();
  expect(await run(words('greet', { who: 'world' }))).toMatchObject({
    exitCode: 0,
    stdout: 'Good day, world! ["false","2"]\n',
  });

  await ok(['plugins', 'config', 'team', '--set', 'depth=5']);
  expect((await call('greet', { who: '; $(x)', times: 3, loud: true })).receipt).toMatchObject({
    ok: true,
    exitCode: 0,
    stdout: 'Good day, ; $(x)! ["3","true","5"]\n',
    stderr: '',
  });
  expect((await call('greet', { who: '' })).receipt.stdout).toBe('Good day, ! ["false","5"]\n');
  expect((await run(words('greet', { who: '\x1b[2J' }))).stdout).toContain('\\u001b[2J');
});

test('bad input is refused with its cause, and nothing runs', async () => {
  const elsewhere = { ...greet, platforms: ['win32'] };
  const { call, json } = await greeter({ commands: { greet, elsewhere } });
  for (const [inputs, cause] of [
    [{ who: 'world', times: '2' }, 'times cannot be "2"'],
    [{ who: 'world', times: 4 }, 'times cannot be 4'],
    [{ who: 'world', tims: 2 }, 'no field "tims"'],
    [{}, 'who is required'],
    [{ who: 'a\0b' }, 'zero byte'],
  ]) {
    const { exitCode, receipt } = await call('greet', inputs);
    expect([exitCode, receipt.error.code, receipt.stdout]).toEqual([4, 'invalid-input', undefined]);
    expect(receipt.error.message).toContain(cause);
  }
  expect(await call('elsewhere', { who: 'world' })).toMatchObject({
    exitCode: 4,
    receipt: { error: { code: 'command-unavailable' } },
  });
  expect((await call('gret')).receipt.error.hint).toBe('Did you mean greet?');
  expect((await json(['plugins', 'run', 'team', 'greet', '--inputs', '{who:world}'])).exitCode).toBe(2);
});

test('the guide lists inputs and pages a skill, even while configuration is missing', async () => {
  const depth = { type: 'integer', minimum: 1, maximum: 9, required: true };
  const { ok, run, call } = await greeter({ config: { depth } });
  const guide = ['plugins', 'guide', 'team'];
  expect((await ok(guide)).commands.at(-1)).toMatchObject({
    inputs: greet.inputs,
    status: 'unavailable',
    reason: expect.stringContaining('--set depth=VALUE'),
  });
  expect((await call('greet', { who: 'world' })).receipt.error.code).toBe('missing-config');
  expect((await run(guide)).stdout).toMatch(/times +a whole number from 1 to 3 +optional/);

  const first = await ok([...guide, 'manners', '--max-chars', '1000']);
  expect(first).toMatchObject({ status: 'completed', skillStatus: 'available' });
  const second = await ok([...guide, 'manners', '--offset', String(first.nextOffset)]);
  expect(first.instructions + second.instructions).toMatch(/^---.*---\n(🙂){600}$/su);
  expect((await run([...guide, 'manners', '--file', 'more.md'])).stdout).toBe('Bow.\n');
});

test('a TypeScript entry runs, with the files that it imports', async () => {
  const { call } = await withCommands(
    { commands: { typed: { runtime: 'node', entry: './main.ts', argv: ['--version'] } } },
    {
      'main.ts': `import { twice, type Count } from './lib/twice.ts';\nconst n: Count = await Promise.resolve(21);\nconsole.log(twice(n), process.argv[2]);`,
      'lib/twice.ts': `export type Count = number;\nexport const twice = <T extends number>(n: T): number => n * 2;`,
    },
  );
  expect((await call('typed')).receipt).toMatchObject({ exitCode: 0, stdout: '42 --version\n', stderr: '' });
});

test('a command sees only the allow-list; its private folder goes, and its cache lasts', async () => {
  const { code, work, home } = await withCommands({ commands: { aside: evaluate({ workspace: 'none' }) } });
  const report = `const { env } = process;
    for (const dir of [env.FARERO_PLUGIN_PRIVATE_DIR, env.FARERO_PLUGIN_CACHE_DIR]) fs.appendFileSync(dir + '/note', 'x');
    console.log(JSON.stringify({ env, cwd: process.cwd(), stdin: fs.readFileSync(0, 'utf8'), note: fs.readFileSync(env.FARERO_PLUGIN_CACHE_DIR + '/note', 'utf8') }))`;
  const env = { CLOUD_SECRET: 'dummy', CLAUDECODE: '1', NODE_OPTIONS: '--no-warnings' };
  const first = JSON.parse((await code('look', report, { env })).receipt.stdout);
  expect(givenVariables(first.env)).toEqual([
    'FARERO_PLUGIN_CACHE_DIR',
    'FARERO_PLUGIN_PRIVATE_DIR',
    'HOME',
    'PATH',
    'TMPDIR',
  ]);
  expect(first).toMatchObject({ cwd: work, stdin: '', note: 'x' });

  const second = JSON.parse((await code('aside', report)).receipt.stdout);
  expect(second).toMatchObject({ cwd: expect.stringContaining(path.join(home, 'scratch')), note: 'xx' });
  expect(readdirSync(path.join(home, 'scratch'))).toEqual([]);
});

test('a failure keeps its output, and a repeated operation runs nothing', async () => {
  const { json, words, work } = await withCommands();
  const code = `fs.writeFileSync('ran-' + Math.random(), ''); console.log('out'); console.error('err'); process.exitCode = 3`;
  const args = [...words('edit', { code }), '--operation', 'once'];
  for (const { exitCode, receipt } of [await json(args), await json(args)]) {
    expect(exitCode).toBe(1);
    expect(receipt).toMatchObject({
      exitCode: 3,
      stdout: 'out\n',
      stderr: 'err\n',
      error: { code: 'command-failed' },
    });
  }
  expect(readdirSync(work).filter((name) => name.startsWith('ran-'))).toHaveLength(1);
});

test('each limit ends the command, and its whole tree', async () => {
  const commands = {
    brief: evaluate({ limits: { timeoutMs: 200 } }),
    terse: evaluate({ limits: { outputBytes: 100 } }),
  };
  const { code } = await withCommands({ commands });
  const stubborn = `process.on('SIGTERM', () => {}); setInterval(() => {}, 1000);`;
  expect((await code('brief', stubborn)).receipt).toMatchObject({
    exitCode: null,
    error: { code: 'command-timeout' },
  });
  expect((await code('terse', `process.stdout.write('x'.repeat(100))`)).exitCode).toBe(0);

  const leash = await openLeash();
  const child = JSON.stringify(`${stubborn} ${leash.code}.on('connect', () => console.log('up'))`);
  const flooded = code(
    'terse',
    `require('child_process').spawn(process.execPath, ['-e', ${child}], { detached: true })
      .stdout.on('data', () => setInterval(() => process.stderr.write('€'.repeat(1000))))`,
  );
  await (
    await leash.next()
  ).gone;
  expect((await flooded).receipt).toMatchObject({
    stderr: '€'.repeat(33),
    error: { code: 'command-output-limit' },
  });
});

test('Ctrl-C stops a command; after a kill its operation is uncertain, and is not done again', async () => {
  const { run, json, words } = await withCommands();
  const leash = await openLeash();
  const args = words('edit', { code: leash.code });
  for (const [signal, exitCode] of [
    ['SIGINT', 130],
    ['SIGKILL', 7],
  ]) {
    const child = run([...args, '--operation', signal]);
    const command = await leash.next();
    child.kill(signal);
    await Promise.all([command.gone, child]);
    expect((await json([...args, '--operation', signal])).exitCode).toBe(exitCode);
  }
  expect(leash.count()).toBe(2);
});

test.runIf(process.platform === 'linux')(
  'with no working sandbox a command runs only if the settings allow that',
  async () => {
    const { code, env, home, work, write } = await withCommands();
    const broken = write('../bin/bwrap', '#!/bin/sh\nexit 1\n');
    chmodSync(broken, 0o755);
    const edit = () =>
      code('edit', `fs.writeFileSync('ran', '')`, { env: { PATH: `${path.dirname(broken)}:${env.PATH}` } });
    write(path.join(home, 'settings.json'), {});
    expect(await edit()).toMatchObject({ exitCode: 4, receipt: { error: { code: 'no-sandbox' } } });
    expect(existsSync(path.join(work, 'ran'))).toBe(false);

    write(path.join(home, 'settings.json'), { sandbox: 'auto' });
    expect(await edit()).toMatchObject({
      exitCode: 0,
      stderr: expect.stringContaining('no working sandbox'),
    });
    expect(existsSync(path.join(work, 'ran'))).toBe(true);
  },
);

testSandboxed('a command cannot reach the store, the keys, its own files or the git directory', async () => {
  const machine = await withCommands({ commands: { aside: evaluate({ workspace: 'none' }) } });
  const { code, ok, home, work } = machine;
  await createRepository(machine);
  const { file } = await ok(['plugins', 'keys', 'set', 'team', 'token'], { input: 'dummy' });
  const tries = `const can = (work) => { try { work(); return true } catch { return false } };
    console.log(JSON.stringify([
      ...${JSON.stringify([file, path.join(home, 'farero.db')])}.map((file) => can(() => fs.readFileSync(file))),
      ...[__dirname + '/new', '${work}/.git/new', '${work}/new'].map((file) => can(() => fs.writeFileSync(file, ''))),
    ]))`;
  const able = async (name) => JSON.parse((await code(name, tries)).receipt.stdout);
  expect(await able('look')).toEqual([false, false, false, false, false]);
  expect(await able('aside')).toEqual([false, false, false, false, false]);
  expect(existsSync(path.join(work, 'new'))).toBe(false);
  expect(await able('edit')).toEqual([false, false, false, false, true]);
});
