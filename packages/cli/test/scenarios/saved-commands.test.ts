import { existsSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { createTeam, testSandboxed } from './support/team.ts';

async function teamWith(project, user = {}) {
  const team = await createTeam({ settings: user });
  team.write('farero.json', project);
  async function plan(...flags) {
    const { receipt } = await team.json(['workflows', 'plan', 'team/go', '--from', team.source, ...flags]);
    return { setup: receipt.plan?.setup, checks: receipt.plan?.requirements.checks, error: receipt.error };
  }
  return { ...team, plan };
}

testSandboxed('checks add up, and the nearest set-up command wins', async () => {
  const { plan, write, run, source } = await teamWith(
    { setup: 'ours', checks: ['lint', 'test'] },
    { setup: 'mine', checks: ['scan', 'lint'] },
  );
  expect(await plan('--worktree', '--check', 'more', '--check', 'test')).toMatchObject({
    setup: 'ours',
    checks: ['lint', 'scan', 'more', 'test'],
  });
  expect((await plan('--worktree', '--setup', 'flag')).setup).toBe('flag');
  const { stdout } = await run(['workflows', 'plan', 'team/go', '--from', source, '--worktree']);
  expect(stdout).toMatch(/Setup +ours\n.*Check +lint\n/s);

  write('farero.json', { checks: [] });
  expect(await plan('--worktree')).toMatchObject({ setup: 'mine', checks: ['scan', 'lint'] });
});

testSandboxed('a run with no clone has no set-up, and a read-only run has no checks either', async () => {
  const { plan } = await teamWith({ setup: 'ours', checks: ['test'] }, { setup: 'mine' });
  expect(await plan()).toMatchObject({ error: undefined, setup: undefined, checks: ['test'] });
  expect(await plan('--read-only', '--worktree')).toMatchObject({ setup: undefined, checks: [] });
  expect((await plan('--setup', 'flag')).error.code).toBe('nothing-to-set-up');
});

testSandboxed(
  "the project's commands run in the clone of a build, and a failing check fails it",
  async () => {
    const { ok, json, write, work } = await teamWith({
      setup: 'touch ignored.log',
      checks: ['test -f ignored.log'],
    });
    const { run } = await ok(['build', 'Go.', '--simulate']);
    expect(run.checks).toMatchObject([{ command: 'test -f ignored.log', status: 'passed' }]);
    expect(existsSync(path.join(work, 'ignored.log'))).toBe(false);

    write('farero.json', { checks: ['false'] });
    expect((await json(['build', 'Go.', '--simulate'])).receipt.error.code).toBe('check-failed');
  },
);

test("with no sandbox the project's commands do not run, and the person is told", async () => {
  const team = await teamWith({}, { sandbox: 'off', checks: ['true'] });
  const trace = path.join(team.root, 'ran');
  team.write('farero.json', { setup: `touch ${trace}`, checks: [`touch ${trace}`] });
  const { exitCode, stderr } = await team.run(['build', 'Go.', '--simulate']);
  expect([exitCode, existsSync(trace)]).toEqual([0, false]);
  expect(stderr).toContain('the "setup" and "checks" of the project file will not run');
  expect((await team.show()).checks).toMatchObject([{ command: 'true', status: 'passed' }]);

  const given = await team.run([
    'build',
    'Go.',
    '--simulate',
    '--worktree',
    '--setup',
    'true',
    '--check',
    `touch ${trace}`,
  ]);
  expect([given.stderr.includes('will not run'), existsSync(trace)]).toEqual([false, true]);
});

test.each([{ checks: [' '] }, { checks: 'npm test' }, { setup: '' }, { setup: ['npm', 'ci'] }])(
  '%j is refused',
  async (project) => {
    const { plan } = await teamWith(project);
    expect((await plan()).error.code).toBe('invalid-settings');
  },
);
