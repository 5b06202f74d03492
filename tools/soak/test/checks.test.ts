import {
  appendFileSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  closeSync,
  readFileSync,
  realpathSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import Sqlite from 'better-sqlite3';
import { execa, execaNode } from 'execa';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { root } from '../../paths.mjs';
import { Audit } from '../audit.ts';
import { findLedgers } from '../ledger.ts';
import { Site } from '../site.ts';

describe.runIf(process.platform === 'linux')('the soak', () => {
  let folder, soaked, kept, run;
  const soak = (...args) =>
    execaNode('tools/soak/run.ts', args, {
      nodeOptions: ['--import', 'tsx'],
      cwd: root,
      env: { PATH: process.env.PATH, HOME: folder, TMPDIR: folder },
      extendEnv: false,
      reject: false,
    });
  const ledgerOf = (site, task) =>
    findLedgers(site.home).find((file) => readFileSync(file, 'utf8').startsWith(`${task} `));

  // One real run. Its only fault is planted, and is taken out again for the tests that plant their own.
  beforeAll(async () => {
    folder = realpathSync(mkdtempSync(path.join(tmpdir(), 'farero-checks-')));
    const faulty = path.join(import.meta.dirname, 'faulty-farero.mjs');
    soaked = await soak('--kills', '1', '--seed', '1', '--jobs', '1', '--farero', faulty);
    expect(soaked.stdout, soaked.stderr).toContain('kept in');
    kept = new Site(path.join(/kept in (.*)/.exec(soaked.stdout)[1], 'run-1'));
    const ledger = ledgerOf(kept, 't2');
    writeFileSync(ledger, readFileSync(ledger, 'utf8').replace('t2 planted\n', ''));
    ({ run } = JSON.parse(
      (
        await kept.launch(process.execPath, [
          path.join(root, 'dist/farero.js'),
          '--json',
          'runs',
          'show',
          'last',
        ])
      ).stdout,
    ));
  });
  afterAll(async () => {
    await execa('chmod', ['-R', 'u+w', folder]);
    await execa('rm', ['-rf', folder]);
  });

  /** A copy of the run, and an audit that has found it sound. */
  async function soundCopy() {
    const site = new Site(mkdtempSync(path.join(folder, 'copy-')));
    await execa('cp', ['-a', `${kept.folder}/.`, site.folder]);
    const audit = new Audit(site, 0);
    const answers = new Map(run.questions.map(({ id, answer }) => [id, answer]));
    expect([...(await audit.checkAftermath()), ...audit.checkResult(run, answers)]).toEqual([]);
    return { site, audit, answers };
  }

  function execute(site, sql) {
    const database = new Sqlite(site.database);
    database.exec(sql).close();
  }

  test('exits 1 on a command that lets a finished task work again', () => {
    expect(soaked.exitCode).toBe(1);
    expect(soaked.stdout).toMatch(/\n {2}(t2 ran again|The report of t2 is not its agent's last line)/);
  });

  test('refuses to pass with no kills', async () => {
    expect(await soak('--kills', '0')).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('--kills'),
    });
  });

  test.each([
    ['t1 ran again', (site) => appendFileSync(ledgerOf(site, 't1'), 't1 again\n')],
    [
      'was lost from the journal',
      (site) => execute(site, `DELETE FROM events WHERE type = 'task.completed'`),
    ],
    [
      'gave t1 a turn after it had finished',
      (site) =>
        execute(
          site,
          `INSERT INTO events SELECT run, 9999, version, type, body, hash FROM events WHERE type = 'turn.started' ORDER BY seq LIMIT 1`,
        ),
    ],
    [
      'The integrity check failed',
      (site) => {
        execute(site, 'PRAGMA wal_checkpoint(TRUNCATE)');
        const file = openSync(site.database, 'r+');
        writeSync(file, Buffer.alloc(4096, 0xff), 0, 4096, 4096);
        closeSync(file);
      },
    ],
  ])('finds: %s', async (fault, damage) => {
    const { site, audit } = await soundCopy();
    damage(site);
    expect(await audit.checkAftermath()).toEqual([expect.stringContaining(fault)]);
  });

  test.each([
    ['The run ended as failed', () => ({ status: 'failed' })],
    ['was given to 0 tasks', ({ tasks }) => ({ tasks: tasks.slice(0, -1) })],
    ['was given to 2 tasks', ({ tasks }) => ({ tasks: [...tasks, tasks[1]] })],
    [
      "is not its agent's last line",
      ({ tasks }) => ({ tasks: tasks.with(1, { ...tasks[1], report: 'Other.' }) }),
    ],
    ['t2 never reached the lead', ({ report, tasks }) => ({ report: report.replace(tasks[1].report, '') })],
    ['The answer to q1 was lost', ({ questions }) => ({ questions: questions.slice(1) })],
  ])('finds: %s', async (fault, change) => {
    const { audit, answers } = await soundCopy();
    expect(audit.checkResult({ ...run, ...change(run) }, answers)).toEqual([expect.stringContaining(fault)]);
  });

  test('finds the folders that should have gone with the run', async () => {
    const { site, audit, answers } = await soundCopy();
    const ofRun = ['caches', 'frozen', 't1/scratch', 't2/scratch.123'].map(
      (name) => `runs/${run.id}/${name}`,
    );
    const left = [...ofRun, 'scratch/process-1'];
    for (const name of left) mkdirSync(path.join(site.home, name, 'inner'), { recursive: true });
    expect(audit.checkResult(run, answers).sort()).toEqual(
      left.map((name) => `Folder ${name} was left behind.`),
    );
  });

  test("finds and ends a run's processes, with or without an environment, and spares another run's", async () => {
    const [{ site, audit }, other] = [await soundCopy(), await soundCopy()];
    const idle = [process.execPath, ['-e', 'console.log(); setInterval(() => {}, 1e6)']];
    const bare = { argv0: path.join(site.folder, 'bin/bwrap'), env: {}, extendEnv: false, reject: false };
    const processes = [site.launch(...idle), execa(...idle, bare), other.site.launch(...idle)];
    onTestFinished(() => processes.forEach((child) => child.kill('SIGKILL')));
    await Promise.all(processes.map(({ stdout }) => new Promise((resolve) => stdout.once('data', resolve))));

    const faults = await audit.checkAftermath();
    processes[2].kill('SIGTERM');

    expect(faults.map((fault) => Number(/^Process (\d+) .* was left running/.exec(fault)[1])).sort()).toEqual(
      [processes[0].pid, processes[1].pid].sort(),
    );
    const signals = (await Promise.all(processes)).map(({ signal }) => signal);
    expect(signals).toEqual(['SIGKILL', 'SIGKILL', 'SIGTERM']);
  });
});
