import { mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { thoroughSuite, thoroughTest } from '../../testing/thorough.ts';
import { root } from '../../paths.mjs';
import { outsideTheCheckout } from './support.ts';

const scratch = realpathSync(mkdtempSync(path.join(tmpdir(), 'farero-install-')));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));
const {
  folder,
  repository,
  prebuilds,
  clone,
  repositoryWithChange,
  npm,
  npmOnTerminal,
  compileCounter,
  run,
} = await outsideTheCheckout(scratch);

/** Each defect of the demo's sample, under its heading. */
function expectReview(report) {
  expect(report).toContain('5 findings');
  expect(report).toMatch(/Private key[^#]*config\/signing-key\.pem:1/);
  expect(report).toMatch(/Conflict marker[^#]*src\/cart\.js:12/);
  expect(report).toMatch(/JSON that does not parse[^#]*config\/shop\.json:3/);
  expect(report).toMatch(/Focused test[^#]*test\/cart\.test\.js:9/);
  expect(report).toMatch(/Debugger statement[^#]*src\/discount\.js:7/);
}

async function installLocally(source, options) {
  const project = folder('project');
  writeFileSync(path.join(project, 'package.json'), '{ "private": true, "type": "module" }');
  const result = await npmOnTerminal(['install', source], { cwd: project, ...options });
  return { ...result, project, program: path.join(project, 'node_modules/.bin/farero') };
}

async function installGlobally(source, options) {
  const prefix = folder('prefix');
  const args = ['install', '--global', '--prefix', prefix, source];
  const result = await npmOnTerminal(args, { cwd: folder('cwd'), ...options });
  return { ...result, program: path.join(prefix, 'bin/farero') };
}

function expectOneVisibleCompile({ compiles, screen }) {
  expect(compiles).toBe(1);
  expect(screen).toMatch(/Compiling SQLite, which takes a few minutes[^]*Compiled SQLite in \d+ s/);
}

async function expectSimulatedReview({ program }) {
  const { stdout } = await run(program, ['review', '--simulate', '--json'], {
    cwd: await repositoryWithChange(),
  });
  expect(JSON.parse(stdout).run).toMatchObject({
    status: 'completed',
    report: expect.stringMatching(/reviewer reported[^]*skeptic reported/),
  });
}

describe('from `npm pack` in a fresh clone', () => {
  let tarball, local;
  beforeAll(async () => {
    const checkout = await clone();
    const { stdout } = await npm(['pack', '--json', '--pack-destination', scratch], { cwd: checkout });
    tarball = path.join(scratch, JSON.parse(stdout)[0].filename);
    rmSync(checkout, { recursive: true });
    // As on a machine with several Nodes, where npm's settings name the headers of one.
    local = await installLocally(tarball, { env: { npm_config_nodedir: folder('other-node') } });
  });
  const installed = (file) => path.join(local.project, 'node_modules/farero-workflows', file);

  test('a local install compiles SQLite once, and reviews a change', async () => {
    expectOneVisibleCompile(local);
    await expectSimulatedReview(local);
  });

  test('a global install takes a prebuilt driver if there is one, and reviews a change', async () => {
    const env = { npm_config_better_sqlite3_binary_host: prebuilds.withDriver };
    const global = await installGlobally(tarball, { env });
    expect(global.compiles).toBe(0);
    await expectSimulatedReview(global);
  });

  thoroughTest('with no compiler, the install fails and says what to install', async () => {
    const env = { CC: 'no-compiler', CXX: 'no-compiler' };
    const { exitCode, screen } = await installGlobally(tarball, { env, reject: false });
    expect(exitCode).toBe(1);
    expect(screen).toMatch(/no-compiler[^]*apt-get install build-essential python3/);
  });

  thoroughTest('a compiled driver that does not load fails the install', async () => {
    const env = { COMPILED_DRIVER: tarball };
    const { exitCode, screen } = await installGlobally(tarball, { env, reject: false });
    expect([exitCode, screen]).toEqual([1, expect.stringContaining('does not load in Node')]);
  });

  test('the package holds the product and the licences of what it bundles', () => {
    expect(readdirSync(installed('.')).filter((name) => name !== 'README.md')).toEqual([
      ...['LICENSE', 'dist', 'examples', 'node_modules', 'package.json', 'schemas', 'tools'],
    ]);
    const notices = readFileSync(installed('dist/THIRD-PARTY-NOTICES.txt'), 'utf8');
    for (const library of ['xstate', 'commander', 'pino', '@agentclientprotocol/sdk']) {
      expect(notices).toMatch(new RegExp(`^${library} \\d`, 'm'));
    }
  });

  test("it leaves out Temporal's SDK", () => {
    const files = readdirSync(path.join(local.project, 'node_modules'), { recursive: true });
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
    writeFileSync(path.join(local.project, 'use.js'), script);
    const { report, ...rest } = JSON.parse((await run('node', [path.join(local.project, 'use.js')])).stdout);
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
    writeFileSync(path.join(local.project, 'use.ts'), script);
    const tsc = path.join(root, 'node_modules/typescript/bin/tsc');
    const flags = ['--noEmit', '--strict', '--module', 'nodenext', '--target', 'es2022'];
    const result = await run('node', [tsc, ...flags, 'use.ts'], { cwd: local.project, reject: false });
    expect(result).toMatchObject({ stdout: '', exitCode: 0 });
  });
});

thoroughSuite('an install compiles SQLite once, and reviews a change', () => {
  const url = `git+file://${repository}`;

  test.each([
    ['locally from a git URL', () => installLocally(url)],
    ['globally from a git URL', () => installGlobally(url)],
    ['globally from a clone', async () => installGlobally('.', { cwd: await clone() })],
  ])('%s', async (_, install) => {
    const result = await install();
    expectOneVisibleCompile(result);
    await expectSimulatedReview(result);
  });
});

thoroughSuite('`npm start` in a fresh clone', () => {
  let checkout, first;
  const compiles = compileCounter();
  const start = (args, options) =>
    npm(['start', '--silent', '--prefix', checkout, '--', ...args], {
      cwd: checkout,
      env: compiles.env,
      ...options,
    });
  beforeAll(async () => {
    checkout = await clone();
    first = await start([]);
  });

  test('installs, builds and runs the demo', () => {
    expect(first.stderr).toMatch(/Installing dependencies[^]*Compiling SQLite[^]*Building/);
    expect(compiles.count()).toBe(1);
    expect(first.stdout).not.toMatch(/Installing|SQLite|Building|added \d+ packages/);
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
    const cwd = await repositoryWithChange();
    const lead = [{ run: [process.execPath, '-e', 'setInterval(() => {}, 1000)'] }];
    writeFileSync(path.join(cwd, 'script.json'), JSON.stringify({ roles: { lead } }));
    const started = start(['review', '--simulate', 'script.json', '--json'], {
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
