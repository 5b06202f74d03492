import { showRun } from '@farero/history';
import { finishTicket, issueTicket } from '@farero/store';
import { expect, test } from 'vitest';
import { openHome } from '../../../../tools/testing/open-home.ts';
import { seedLargeRun, seedRuns } from '../../../../tools/testing/seed.ts';
import { layOut } from '../../src/output/lay-out.ts';
import { render } from '../../src/output/render.ts';
import { runView } from '../../src/views/run.ts';
import { createMachine } from '../support/farero.ts';
import { delegate, scripted } from '../support/team.ts';

const ESCAPE = '\x1b[2J';
const print = (blocks) => render(blocks, { colors: false, columns: Infinity }, layOut).join('\n');

test('a labelled run and its follow-up are found and totalled, and their escapes stay inert', async () => {
  const machine = createMachine();
  seedRuns(machine.home, 50);
  const start = scripted(machine, { lead: [delegate, { wait: 'reports' }, { say: `Déjà vu${ESCAPE}` }] });
  await machine.ok([...start, ESCAPE, '--label', `note=a=${ESCAPE}`, '--label', 'team=web']);
  const { run } = await machine.ok(['runs', 'continue', 'last', 'Again']);
  expect(run.labels).toEqual({ note: `a=${ESCAPE}`, team: 'web' });

  const [plain, found, stats, shown] = await Promise.all(
    [
      ['list', '--json'],
      [
        'list',
        '--search',
        'deja',
        '--label',
        'team=web',
        '--since',
        '1h',
        '--sort',
        'oldest',
        '--limit',
        '1',
      ],
      ['stats', '--by', 'label:note'],
      ['show', run.plan.continues.run],
    ].map((words) => machine.run(['runs', ...words])),
  );
  expect(JSON.parse(plain.stdout)).toMatchObject({ runs: { length: 50 }, more: true });
  expect(found.stdout).toMatch(new RegExp(`^${run.plan.continues.run} .* unknown +\\[note=`, 'm'));
  expect(found.stderr).toContain('There are more');
  expect(stats.stdout).toMatch(
    /^a=\S+ +2 +3 .* unknown +2 completed\n\(none\) +50 .*\(estimated\) \+ unknown /m,
  );
  for (const { stdout } of [found, stats, shown]) {
    expect(stdout).toContain('a=\\u001b[2J');
    expect(stdout).not.toContain('\x1b');
  }
});

test('a large run shows its odd tasks and its commands, and counts the rest', () => {
  const archive = openHome();
  const id = seedLargeRun(archive.home.folder, 1001);
  const call = {
    run: id,
    caller: 't2',
    package: 'p',
    revision: '',
    command: 'lint',
    input: {},
    args: [ESCAPE],
  };
  const result = { status: 'failed', exitCode: 3, reason: 'It exited with 3.', stdout: '', stderr: '' };
  finishTicket(archive.database, issueTicket(archive.database, call, true), result);
  const run = showRun(archive, id);
  expect(run.commands).toMatchObject([{ task: 't2', plugin: 'p', exitCode: 3 }]);

  const shown = print(runView(run));
  expect(shown).toMatch(/Totals +1,001 tasks, 1,011 attempts/);
  expect(shown).toMatch(/✗ reviewer t1001 +failed .* seed\/small, 100 tokens, \$0\.0002 empty-report/);
  expect(shown).toContain('… and 7 more tasks: reviewer completed on seed/medium → seed/small');
  expect(shown).toContain("t2  p/lint  failed  '\\u001b[2J' It exited with 3.");
  expect(shown.split('\n').length).toBeLessThan(70);
  expect(print(runView(run, { all: true })).match(/ reviewer t\d+ /g)).toHaveLength(1000);
});
