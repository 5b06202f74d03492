import { existsSync, mkdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { createRepository, createTeam, models, SANDBOX_MODES } from '../scenarios/support/team.ts';

const WRITER = { lead: { models: models('m1') } };
const READER = { lead: { readOnly: true, models: models('m1') } };
const CLONED = { ...READER, builder: { concurrent: true, models: models('m2') } };

const refusal = (code, error = {}) => ({ exitCode: 4, receipt: { error: { code, ...error } } });
const containing = (text) => expect.stringContaining(text);

/** A team on the branch `change`, with a run that was paused while its root waited for the answer to q1. */
async function pausedTeam({ roles = WRITER, flags = [], before, ...options } = {}) {
  const team = await createTeam({ roles, ...options });
  await before?.(team);
  const run = team.start(flags);
  await (await run.working('lead')).call('ask_user', { question: 'Which?' });
  run.kill('SIGTERM');
  const { id } = (await run.done()).receipt.run;
  // From outside, since the workspace may be gone.
  const outside = { cwd: team.root };
  const runs = (...words) => team.json(['runs', ...words], outside);
  return {
    ...team,
    id,
    runs,
    status: async () => (await runs('show', id)).receipt.run.status,
    /** Has the root report at once. */
    async finish(...words) {
      const next = team.drive(['runs', ...words], outside);
      await (await next.working('lead')).end('Done.');
      return next.done();
    },
  };
}

test('a writer goes on only on its own branch, however it is asked to', async () => {
  const { id, runs, git, write, status, finish, work } = await pausedTeam();
  await git('switch', 'main');
  const asked = [
    ['resume', id],
    ['resume', id, '--detach'],
    ['answer', id, 'q1', 'That.'],
    ['continue', id, 'Go on.'],
  ];
  for (const words of asked) {
    const result = await runs(...words);
    expect(result).toMatchObject(
      refusal('other-branch', {
        message: `Run ${id} worked on branch change, and ${work} is now on branch main.`,
        hint: containing(`git -C ${work} switch change`),
      }),
    );
    expect(result.receipt.error.hint).not.toContain('where it is now');
  }
  expect(await status()).toBe('paused');

  await git('switch', 'change');
  write('app.js', 'amended\n');
  await git('commit', '--amend', '-am', 'Amended');
  expect((await finish('answer', id, 'q1', 'That.')).exitCode).toBe(0);
});

test('a branch that was made for the work takes a follow-up, even if the base has gone', async () => {
  const { id, runs, git, finish } = await pausedTeam();
  await git('switch', '-c', 'fix');
  await git('branch', '-D', 'main');
  expect(await runs('resume', id)).toMatchObject(
    refusal('other-branch', { hint: containing(`farero runs continue ${id}`) }),
  );
  const { exitCode, receipt, stderr } = await finish('continue', id, 'Go on.');
  expect([exitCode, receipt.run.plan.workspace.branch]).toEqual([0, 'fix']);
  expect(stderr).toMatch(/is now on branch fix[^]*compared with main, which is gone/);
});

test('a rebase in progress is named, and the run can still be cancelled', async () => {
  const { id, runs, git } = await pausedTeam();
  // It stops at the run's own commit.
  await git('-c', 'sequence.editor=echo break >>', 'rebase', '--interactive', 'main');
  for (const words of [
    ['resume', id],
    ['continue', id, 'Go on.'],
  ])
    expect(await runs(...words)).toMatchObject(
      refusal('other-branch', { hint: containing('rebase --continue') }),
    );
  expect((await runs('cancel', id)).receipt.run.status).toBe('cancelled');
});

test('a run at a detached HEAD resumes only there, or further on', async () => {
  const { id, runs, git, finish } = await pausedTeam({ before: ({ git }) => git('switch', '--detach') });
  const commit = (await git('rev-parse', 'HEAD')).trim();
  for (const target of [['--detach', 'main'], ['change']]) {
    await git('switch', ...target);
    expect(await runs('resume', id)).toMatchObject(
      refusal('other-branch', { hint: containing(`switch --detach ${commit}`) }),
    );
  }
  await git('switch', '--detach', commit);
  await git('commit', '--allow-empty', '-m', 'Further');
  expect((await finish('answer', id, 'q1', 'That.')).exitCode).toBe(0);
});

test('a folder that is gone or is another one now leaves the run paused', async () => {
  const { id, runs, git, work, root, status, finish } = await pausedTeam();
  const away = path.join(root, 'away');
  const expectRefusal = async (code, words) => {
    for (const asked of [
      ['resume', id],
      ['continue', id, 'Go on.'],
    ])
      expect(await runs(...asked)).toMatchObject(refusal(code, { message: containing(words) }));
  };
  renameSync(work, away);
  await expectRefusal('no-workspace', 'is gone');
  symlinkSync(away, work);
  await expectRefusal('no-workspace', `leads to ${away}`);
  rmSync(work);
  mkdirSync(work);
  await expectRefusal('other-repository', 'no repository');
  await git('init', '--initial-branch=change');
  await git('commit', '--allow-empty', '-m', 'Another project');
  await expectRefusal('other-repository', 'lacks');
  expect(await status()).toBe('paused');

  rmSync(work, { recursive: true });
  renameSync(away, work);
  expect((await finish('answer', id, 'q1', 'That.')).exitCode).toBe(0);
});

test.each([
  ['is read-only', { roles: READER }],
  ['has --worktree', { flags: ['--worktree'] }],
  ['gives each writer a clone', { roles: CLONED }],
])('a run that %s needs its folder, on any branch', async (_, options) => {
  const { id, runs, git, work, finish } = await pausedTeam(options);
  renameSync(work, `${work}-away`);
  expect(await runs('resume', id)).toMatchObject(refusal('no-workspace'));
  renameSync(`${work}-away`, work);
  await git('switch', 'main');
  expect((await finish('answer', id, 'q1', 'That.')).exitCode).toBe(0);
});

test.each([[[]], [['--worktree']]])(
  'a run with %j is paused and cancelled without its folder',
  async (flags) => {
    const team = await createTeam({ roles: WRITER });
    const run = team.start(flags);
    const lead = await run.working('lead');
    const { id } = await team.show();
    run.kill('SIGKILL');
    await Promise.all([run.ended, lead.gone]);
    rmSync(team.work, { recursive: true });
    for (const [command, status] of [
      ['pause', 'paused'],
      ['cancel', 'cancelled'],
    ])
      expect((await team.ok(['runs', command, id], { cwd: team.root })).run.status).toBe(status);
    expect(existsSync(team.work)).toBe(false);
  },
);

const remove = (folder) => rmSync(folder, { recursive: true });
const PAUSED = { exitCode: 6, receipt: { run: { status: 'paused', reason: { code: 'no-workspace' } } } };

test.each([
  ['deleted under a writer', { roles: WRITER }, remove],
  ['deleted under a reader', { roles: READER }, remove],
  [
    'left without its .git',
    { roles: WRITER, settings: { sandbox: 'off' } },
    (work) => remove(`${work}/.git`),
  ],
  ['made anew', { roles: WRITER, repository: false }, (work) => [remove(work), mkdirSync(work)]],
])('a run whose workspace is %s pauses, though its agent says nothing', async (_, options, spoil) => {
  const team = await createTeam(options);
  const run = team.start();
  const lead = await run.working('lead');
  spoil(team.work);
  expect(await run.done()).toMatchObject(PAUSED);
  await lead.gone;
});

test('a report that comes just after the workspace was moved does not count, and the run resumes', async () => {
  const team = await createTeam({ roles: WRITER });
  const run = team.start();
  const lead = await run.working('lead');
  renameSync(team.work, `${team.work}-away`);
  await lead.end('All done.');
  const paused = await run.done();
  expect(paused).toMatchObject(PAUSED);
  expect(paused.receipt.error.message).toContain(team.work);

  renameSync(`${team.work}-away`, team.work);
  const resumed = team.drive(['runs', 'resume', 'last']);
  await (await resumed.working('lead')).end('Done now.');
  expect(await resumed.done()).toMatchObject({ exitCode: 0, receipt: { run: { report: 'Done now.' } } });
});

test.runIf(SANDBOX_MODES.includes('required')).for(['files', 'reftable'])(
  'a switch of branch under a writer pauses the run, with refs in %s',
  async (format, { skip }) => {
    const team = await createTeam({ roles: WRITER, repository: false });
    team.env.GIT_DEFAULT_REF_FORMAT = format;
    await createRepository(team);
    skip(format === 'reftable' && !existsSync(path.join(team.work, '.git/reftable')), 'needs git 2.45');
    const run = team.start();
    await run.working('lead');
    await team.git('switch', 'main');
    expect(await run.done()).toMatchObject({
      exitCode: 6,
      receipt: { run: { reason: { code: 'other-branch', message: containing('is now on branch main') } } },
    });

    await team.git('switch', 'change');
    const resumed = team.drive(['runs', 'resume', 'last']);
    await (await resumed.working('lead')).end('Done now.');
    expect((await resumed.done()).exitCode).toBe(0);
  },
);

test('a run in a clone resumes when the subfolder that it began in has gone from the checkout', async () => {
  const team = await createTeam({ roles: WRITER });
  const cwd = path.dirname(team.write('sub/part', ''));
  const run = team.start(['--worktree'], { cwd });
  await run.working('lead');
  run.kill('SIGTERM');
  await run.ended;
  rmSync(cwd, { recursive: true });
  const next = team.drive(['runs', 'resume', 'last']);
  await (await next.working('lead')).end('Done.');
  expect((await next.done()).exitCode).toBe(0);
});
