import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { collect, createTeam, models, SANDBOX_MODES } from '../scenarios/support/team.ts';

const roles = {
  lead: { models: models('m1') },
  builder: { concurrent: true, delegation: true, models: models('m2') },
  reviewer: { readOnly: true, models: models('m3') },
};
const COMMIT = 'git -c user.name=Test -c user.email=test@example.invalid commit -q';

async function createDirtyTeam(options) {
  const team = await createTeam({ roles, ...options });
  team.write('app.js', 'one\ntwo\nunsaved\n');
  team.write('notes.txt', 'untracked\n');
  const state = async () => [
    await team.git('status', '--porcelain', '--branch'),
    await team.git('diff'),
    await team.git('rev-parse', 'HEAD'),
  ];
  return { ...team, state, read: (file) => readFileSync(path.join(team.work, file), 'utf8') };
}

describe.each(SANDBOX_MODES)('sandbox %s', (mode) => {
  test('eight writers at once each start from the uncommitted state, and come back as branches', async () => {
    const team = await createDirtyTeam();
    const before = await team.state();
    const run = team.start(['--sandbox', mode, '--max-parallel', '8', '--setup', 'echo ready > ignored.log']);
    const lead = await run.working('lead');
    const tasks = [];
    for (let index = 0; index < 8; index++) tasks.push(await lead.delegate('builder', `Part ${index}.`));
    const builders = await Promise.all(tasks.map((task) => run.working(task)));
    for (const builder of builders) {
      const { stdout } = await builder.sh(
        `git status --porcelain; cat ignored.log; echo mine > ${builder.task}.txt`,
      );
      expect(stdout).toBe(' M app.js\n?? notes.txt\nready\n');
    }
    const [committer, failer, stasher, cancelled, ...rest] = builders;
    await committer.sh(`git add t2.txt && ${COMMIT} -m "Add mine"`);
    await stasher.sh('git -c user.name=Test -c user.email=test@example.invalid stash');
    await lead.call('cancel_task', { task: cancelled.task });
    await Promise.all([
      failer.fail(400),
      ...[committer, stasher, ...rest].map((builder) => builder.end('Built.')),
    ]);
    const reports = await collect(lead, 8);
    expect(reports.t2.changes).toMatchObject({ files: 1, apply: expect.stringContaining('git apply') });
    await lead.end('Done.');

    const { branches, unsaved, id } = (await run.done()).receipt.run;
    expect(await team.state()).toEqual(before);
    expect(branches.map(({ branch }) => branch)).toEqual(tasks.map((task) => `farero/${id}-${task}`));
    expect(await team.git('log', '-1', '--format=%s', `farero/${id}-t2`)).toBe('Add mine\n');
    expect(unsaved).toMatchObject([{ task: stasher.task, path: stasher.cwd }]);
    expect(builders.filter(({ cwd }) => existsSync(cwd))).toEqual([stasher]);
    for (const { apply, task } of branches.filter(({ task }) => task !== stasher.task)) {
      expect((await team.launch('sh', ['-c', apply])).exitCode).toBe(0);
      expect([team.read(`${task}.txt`), team.read('app.js')]).toEqual(['mine\n', 'one\ntwo\nunsaved\n']);
    }
  });

  test('a --worktree run keeps its clone through a crash and a follow-up, and leaves the checkout alone', async () => {
    const team = await createDirtyTeam();
    const before = await team.state();
    const first = team.start([
      '--sandbox',
      mode,
      '--worktree',
      '--setup',
      'echo once >> ignored.log',
      '--check',
      'test -f built.txt',
    ]);
    await (await first.working('lead')).sh('echo lead > lead.txt');
    first.kill('SIGKILL');
    await first.ended;

    const run = team.drive(['runs', 'resume', 'last']);
    const lead = await run.working('lead');
    expect((await lead.sh('cat ignored.log lead.txt')).stdout).toBe('once\nlead\n');
    await lead.delegate('builder');
    const builder = await run.working('builder');
    await builder.sh('cp lead.txt built.txt');
    await builder.delegate('reviewer');
    const reviewer = await run.working('reviewer');
    expect((await reviewer.sh('cat built.txt')).stdout).toBe('lead\n');
    await reviewer.end('Fine.');
    await collect(builder, 1);
    await builder.end('Built.');
    expect((await lead.sh((await collect(lead, 1)).t2.changes.apply)).ok).toBe(true);
    await lead.end('Done.');
    const ended = (await run.done()).receipt.run;
    expect(ended).toMatchObject({
      status: 'completed',
      violations: [],
      changes: { files: ['built.txt', 'lead.txt'] },
    });

    const next = team.drive(['runs', 'continue', 'last', 'Commit it.']);
    const again = await next.working('lead');
    await again.sh(`echo more > more.txt && git add -A && ${COMMIT} -m "Add more"`);
    await again.end('Committed.');
    const [work] = (await next.done()).receipt.run.branches;
    expect([work.branch, await team.git('log', '-1', '--format=%s', work.branch)]).toEqual([
      `farero/${ended.id}`,
      'Add more\n',
    ]);
    expect(await team.state()).toEqual(before);
    await team.launch('sh', ['-c', work.apply]);
    expect(['built.txt', 'more.txt'].map(team.read)).toEqual(['lead\n', 'more\n']);
  });
});

test('a fanout writer has a clone for each maker', async () => {
  const team = await createDirtyTeam({
    roles: { lead: roles.lead, panel: { fanout: 'per-vendor' } },
    stage: { models: ['m1', 'opus', 'gpt-5'] },
  });
  const run = team.start();
  const lead = await run.working('lead');
  expect((await lead.call('list_roles')).roles[0].panel.makers).toEqual(
    expect.arrayContaining(['anthropic', 'openai']),
  );
  for (const maker of ['anthropic', 'openai'])
    await lead.call('delegate_task', { role: 'panel', prompt: 'Try.', maker });
  const members = [await run.working('t2'), await run.working('t3')];
  expect(members.map(({ model }) => model)).toEqual(['opus', 'gpt-5']);
  expect(new Set([lead, ...members].map(({ cwd }) => cwd)).size).toBe(3);
});

test('a failed setup fails the run before any agent starts, and --worktree needs a repository', async () => {
  const team = await createTeam({ roles });
  const { exitCode, receipt } = await team
    .start(['--worktree', '--setup', 'echo no lockfile >&2; exit 9'])
    .done();
  expect([exitCode, receipt.error]).toMatchObject([
    1,
    { code: 'setup-failed', message: expect.stringMatching(/9\.\nno lockfile/) },
  ]);
  expect(team.stage.agents).toEqual([]);
  const outside = await team.start(['--worktree'], { cwd: team.source }).done();
  expect([outside.exitCode, outside.receipt.error.code]).toEqual([4, 'no-repository']);
});
