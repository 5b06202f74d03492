import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { watch } from '../support/farero.ts';
import { collect, createTeam, models, PANEL, testSandboxed } from '../scenarios/support/team.ts';

const FILE_WRITES = [
  'echo x > app.js',
  'sed -i s/one/uno/ app.js',
  'chmod +x app.js',
  'echo x > ignored.log',
];
const GIT_WRITES = [
  'git -c user.name=a -c user.email=a@example.invalid commit --allow-empty -m x',
  'git tag planted',
];
const WRITES = [...FILE_WRITES, ...GIT_WRITES];
const REMOUNTS = [
  'mount -o remount,rw,bind . && echo x > app.js',
  'unshare -Urm sh -c "mount -o remount,rw,bind . && echo x > app.js"',
];

/** Every file's mode, size, times and content, those of the git directory included. */
async function stateOf({ launch }) {
  const { stdout } = await launch('sh', [
    '-c',
    'find . -type f -printf "%p %m %s %C@ " -exec cksum {} \\; | sort',
  ]);
  expect(stdout).toContain('app.js');
  return stdout;
}

async function withReviewer(team, args, work) {
  const run = team.start(args);
  const lead = await run.working('lead');
  await lead.delegate('reviewer');
  const reviewer = await run.working('reviewer');
  expect((await reviewer.sh('git diff main')).stdout).toContain('+two');
  expect((await reviewer.sh('git log --format=%s')).stdout).toBe('Add a line\nBegin\n');
  await work(reviewer, lead);
  await reviewer.end('Tried.');
  await collect(lead, 1);
  await lead.end('Done.');
  return (await run.done()).receipt.run;
}

testSandboxed(
  'at level os, no write by a read-only role reaches the person, even after a remount',
  async () => {
    const team = await createTeam();
    const before = await stateOf(team);
    const run = await withReviewer(team, [], async (reviewer) => {
      expect(await reviewer.askPermission({ kind: 'execute' })).toBe(true);
      expect(await reviewer.askPermission({ kind: 'edit' })).toBe(false);
      for (const script of [...FILE_WRITES, 'echo x > ~/planted', 'echo x > "$TMPDIR/notes"'])
        expect(await reviewer.sh(script), script).toMatchObject({ ok: true });
      for (const script of [...GIT_WRITES, ...REMOUNTS]) await reviewer.sh(script);
      expect(
        await reviewer.sh(`cat '${team.home}/settings.json' || cat '${team.home}/farero.db'`),
      ).toMatchObject({ ok: false });
    });
    expect(await stateOf(team)).toBe(before);
    expect(existsSync(path.join(team.env.HOME, 'planted'))).toBe(false);
    expect(run).toMatchObject({
      violations: [],
      changes: { count: 0 },
      plan: { roles: [{}, { enforcement: 'os' }, {}] },
    });
  },
);

testSandboxed('at level os, no write by the read-only root of a run that has a writer succeeds', async () => {
  const roles = { lead: { ...PANEL.lead, readOnly: true }, builder: { models: models('m4') } };
  const team = await createTeam({ roles });
  const before = await stateOf(team);
  const run = team.start();
  const lead = await run.working('lead');
  expect((await lead.sh('cat app.js')).stdout).toBe('one\ntwo\n');
  for (const script of [...WRITES, ...REMOUNTS])
    expect(await lead.sh(script), script).toMatchObject({ ok: false });
  await lead.end('Done.');
  expect((await run.done()).exitCode).toBe(0);
  expect(await stateOf(team)).toBe(before);
});

testSandboxed('at level os, a writer edits files but not the git directory', async () => {
  const team = await createTeam();
  const run = await withReviewer(team, [], async (_, lead) => {
    expect(await lead.sh('echo x > new.js')).toMatchObject({ ok: true });
    for (const script of ['echo x > .git/hooks/post-index-change', 'git add new.js', 'mv .git old']) {
      expect(await lead.sh(script), script).toMatchObject({ ok: false });
    }
  });
  expect(run.changes).toEqual({ files: ['new.js'], count: 1 });
});

test('at level copy, the same writes land in a private clone and are recorded', async () => {
  const team = await createTeam();
  const before = await stateOf(team);
  const run = await withReviewer(team, ['--sandbox', 'off', '--allow-all'], async (reviewer) => {
    for (const kind of ['edit', 'execute']) {
      expect(await reviewer.askPermission({ kind, locations: [{ path: `${reviewer.cwd}/app.js` }] })).toBe(
        false,
      );
    }
    for (const script of WRITES) expect(await reviewer.sh(script), script).toMatchObject({ ok: true });
  });
  expect(await stateOf(team)).toBe(before);
  expect(run.violations).toMatchObject([
    { task: 't2', where: 'clone', files: expect.arrayContaining(['app.js', 'ignored.log']) },
  ]);
});

test('at level copy, a write by absolute path is reported, also when the agent then crashes', async () => {
  const team = await createTeam({ roles: { lead: { ...PANEL.lead, readOnly: true } } });
  const run = team.start(['--sandbox', 'off']);
  const lead = await run.working('lead');
  await lead.sh(`echo x > '${team.work}/ignored.log'`);
  await lead.order('exit', 1);
  const { violations, summary } = (await run.done()).receipt.run;
  expect(violations).toEqual([
    { task: 't1', where: 'workspace', files: ['ignored.log'], count: 1, writers: [] },
  ]);
  expect(summary).toContain('Violation: the workspace changed while read-only team/lead worked: ignored.log');
});

test('at level copy, a writer is granted edits in the workspace and nothing else', async () => {
  const team = await createTeam();
  symlinkSync(team.env.HOME, path.join(team.work, 'out'));
  symlinkSync(path.join(team.env.HOME, 'absent'), path.join(team.work, 'broken'));
  const run = team.start(['--sandbox', 'off', '--unattended']);
  const lead = await run.working('lead');
  const edit = (...files) =>
    lead.askPermission({
      kind: 'edit',
      locations: files.map((file) => ({ path: path.resolve(team.work, file) })),
    });
  expect([await edit('app.js'), await edit('new/deep/file.js')]).toEqual([true, true]);
  for (const files of [[], ['../elsewhere'], ['app.js', 'out/.profile'], ['broken'], ['.git/config']]) {
    expect(await edit(...files), files.join()).toBe(false);
  }
  expect(await lead.askPermission({ kind: 'execute' })).toBe(false);
  await lead.end('Done.');
  expect((await run.done()).exitCode).toBe(0);
});

test('a read-only member cannot write through a delegation to a writer', async () => {
  const roles = {
    ...PANEL,
    reviewer: { ...PANEL.reviewer, delegation: true },
    builder: { models: models('m4') },
  };
  const team = await createTeam({ roles });
  const run = await withReviewer(team, [], async (reviewer) => {
    expect((await reviewer.call('delegate_task', { role: 'builder', prompt: 'Write.' })).error).toMatch(
      /Choose from: team\/skeptic\.$/,
    );
  });
  expect(run.tasks).toHaveLength(2);
  expect(readFileSync(path.join(team.work, 'app.js'), 'utf8')).toBe('one\ntwo\n');
});

test.runIf(process.platform === 'linux')(
  'without a sandbox, the start is refused with both ways out, and auto falls back',
  async () => {
    const team = await createTeam({ settings: { sandbox: undefined } });
    const broken = team.write(
      '../bin/bwrap',
      '#!/bin/sh\necho "bwrap: No permissions to create new namespace" >&2\nexit 1\n',
    );
    await team.launch('chmod', ['+x', broken]);
    const env = { PATH: `${path.dirname(broken)}:${team.env.PATH}` };
    const { exitCode, receipt } = await team.start([], { env }).done();
    expect([exitCode, receipt.error.code]).toEqual([4, 'no-sandbox']);
    expect(receipt.error.hint).toMatch(/namespaces.*--sandbox auto/);

    const auto = await team.json(
      ['workflows', 'plan', 'team/go', '--from', team.source, '--sandbox', 'auto'],
      { env },
    );
    expect(auto.receipt.plan.roles[1].enforcement).toBe('copy');
    expect(auto.stderr).toContain('no working sandbox');
  },
);

test('at level copy, neither a crash of the engine nor the time between turns hides a write', async () => {
  const team = await createTeam({ roles: { ...PANEL, lead: { ...PANEL.lead, readOnly: true } } });
  const first = team.start(['--sandbox', 'off']);
  await (await first.working('lead')).sh(`echo x > '${team.work}/before-crash'`);
  first.kill('SIGKILL');
  await first.ended;

  const run = team.drive(['runs', 'resume', 'last']);
  const lead = await run.working('lead');
  await lead.delegate('reviewer');
  const reviewer = await run.working('reviewer');
  const follower = watch(team.run(['runs', 'events', 'last', '--follow', '--json']).stdout);
  await lead.end('Waiting.');
  await follower(/turn\.ended/);
  await lead.sh('echo x > between-turns');
  await reviewer.end('Fine.');
  await lead.report('Done.');
  expect((await run.done()).receipt.run.violations).toMatchObject([
    { task: 't1', where: 'workspace', files: ['before-crash'] },
    { task: 't1', where: 'clone', files: ['between-turns'] },
  ]);
});
