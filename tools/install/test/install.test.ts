import { mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { thoroughSuite } from '../../testing/thorough.ts';
import { root } from '../../paths.mjs';
import { outsideTheCheckout } from './support.ts';

const scratch = realpathSync(mkdtempSync(path.join(tmpdir(), 'farero-install-')));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));
const { folder, repository, clone, npm, run } = await outsideTheCheckout(scratch);

/** Each defect of the demo's sample, under its heading. */
function expectReview(report) {
  expect(report).toContain('5 findings');
  expect(report).toMatch(/Private key[^#]*config\/signing-key\.pem:1/);
  expect(report).toMatch(/Conflict marker[^#]*src\/cart\.js:12/);
  expect(report).toMatch(/JSON that does not parse[^#]*config\/shop\.json:3/);
  expect(report).toMatch(/Focused test[^#]*test\/cart\.test\.js:9/);
  expect(report).toMatch(/Debugger statement[^#]*src\/discount\.js:7/);
}

async function installLocally(source) {
  const project = folder('project');
  writeFileSync(path.join(project, 'package.json'), '{ "private": true, "type": "module" }');
  await npm(['install', source], { cwd: project });
  return project;
}

async function installGlobally(source) {
  const prefix = folder('prefix');
  await npm(['install', '--global', '--prefix', prefix, source], { cwd: folder('cwd') });
  return prefix;
}

async function expectDemo(program) {
  expectReview((await run(program, ['demo'])).stdout);
}

describe('from `npm pack` in a fresh clone', () => {
  let tarball, project;
  beforeAll(async () => {
    const checkout = await clone();
    const { stdout } = await npm(['pack', '--json', '--pack-destination', scratch], { cwd: checkout });
    tarball = path.join(scratch, JSON.parse(stdout)[0].filename);
    rmSync(checkout, { recursive: true });
    project = await installLocally(tarball);
  });
  const installed = (file) => path.join(project, 'node_modules/farero-workflows', file);

  test('a local install runs the demo', () => expectDemo(path.join(project, 'node_modules/.bin/farero')));

  test('a global install runs the demo', async () => {
    await expectDemo(path.join(await installGlobally(tarball), 'bin/farero'));
  });

  test('the package holds the product and the licences of what it bundles', () => {
    expect(readdirSync(installed('.')).filter((name) => name !== 'README.md')).toEqual([
      ...['LICENSE', 'dist', 'examples', 'node_modules', 'package.json', 'schemas'],
    ]);
    const notices = readFileSync(installed('dist/THIRD-PARTY-NOTICES.txt'), 'utf8');
    for (const library of ['xstate', 'commander', 'pino', '@agentclientprotocol/sdk']) {
      expect(notices).toMatch(new RegExp(`^${library} \\d`, 'm'));
    }
  });

  test("it leaves out Temporal's SDK", () => {
    const files = readdirSync(path.join(project, 'node_modules'), { recursive: true });
    expect(files.filter((file) => file.includes('@temporalio'))).toEqual([]);
  });

  test('JavaScript can import the library', async () => {
    const script = `
      import { openFarero, validatePackage } from 'farero-workflows';
      const { name } = await validatePackage(${JSON.stringify(installed('examples/change-review'))});
      const farero = await openFarero();
      const { status, report } = await farero.demo(undefined);
      farero.close();
      console.log(JSON.stringify({ name, status, report }));`;
    writeFileSync(path.join(project, 'use.js'), script);
    const { report, ...rest } = JSON.parse((await run('node', [path.join(project, 'use.js')])).stdout);
    expect(rest).toEqual({ name: 'change-review', status: 'completed' });
    expectReview(report);
  });

  test('TypeScript can check the library with no other package', async () => {
    const script = `
      import { openFarero, validatePackage, type RunView } from 'farero-workflows';
      const farero = await openFarero({ home: 'home' });
      const run: RunView = await farero.workflows.start('change-review');
      // @ts-expect-error No run has this status.
      run.status = 'asleep';
      // @ts-expect-error A plan is more than a number.
      run.plan = 1;
      // @ts-expect-error The folder is a path.
      await validatePackage(1);`;
    writeFileSync(path.join(project, 'use.ts'), script);
    const tsc = path.join(root, 'node_modules/typescript/bin/tsc');
    const flags = ['--noEmit', '--strict', '--module', 'nodenext', '--target', 'es2022'];
    const result = await run('node', [tsc, ...flags, 'use.ts'], { cwd: project, reject: false });
    expect(result).toMatchObject({ stdout: '', exitCode: 0 });
  });
});

thoroughSuite('from a git URL', () => {
  const url = `git+file://${repository}`;

  test('a local install runs the demo', async () => {
    await expectDemo(path.join(await installLocally(url), 'node_modules/.bin/farero'));
  });

  test('a global install runs the demo', async () => {
    await expectDemo(path.join(await installGlobally(url), 'bin/farero'));
  });
});

thoroughSuite('`npm start` in a fresh clone', () => {
  let checkout, first;
  const start = (args, options) =>
    npm(['start', '--silent', '--prefix', checkout, '--', ...args], { cwd: checkout, ...options });
  beforeAll(async () => {
    checkout = await clone();
    first = await start([]);
  });

  test('installs, builds and runs the demo', () => {
    expect(first.stderr).toMatch(/Installing dependencies[^]*SQLite[^]*Building/);
    expect(first.stdout).not.toMatch(/Installing|Building|added \d+ packages/);
    expectReview(first.stdout);
  });

  test("then only runs the CLI, in the caller's folder and with its exit code", async () => {
    const cwd = folder('cwd');
    writeFileSync(path.join(cwd, 'plugin.json'), '{ broken');
    const result = await start(['plugins', 'validate', '.', '--json'], { cwd, reject: false });
    expect(result).toMatchObject({ exitCode: 3, stderr: '' });
    expect(JSON.parse(result.stdout).diagnostics).toMatchObject([{ file: 'plugin.json', line: 1 }]);
  });

  test.each([
    ['the process group, as Ctrl-C does', (pid) => -pid],
    ['npm alone', (pid) => pid],
  ])('SIGINT to %s pauses the run', async (_, target) => {
    const cwd = folder('cwd');
    const lead = [{ run: [process.execPath, '-e', 'setInterval(() => {}, 1000)'] }];
    writeFileSync(path.join(cwd, 'script.json'), JSON.stringify({ roles: { lead } }));
    const from = ['--from', path.join(checkout, 'examples/change-review')];
    const args = ['workflows', 'start', 'change-review/change-review', 'Wait', ...from];
    const started = start([...args, '--simulate', 'script.json', '--json'], {
      cwd,
      detached: true,
      reject: false,
    });
    for await (const line of started.iterable({ from: 'stderr' })) {
      if (/lead.*started/.test(line)) process.kill(target(started.pid), 'SIGINT');
    }
    const { exitCode, stdout } = await started;
    expect(exitCode).toBe(130);
    expect(JSON.parse(stdout).run.status).toBe('paused');
  });
});
