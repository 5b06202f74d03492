import { rmSync } from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { applyPatch } from 'diff';
import { expect, test } from 'vitest';
import { createRepository } from '../scenarios/support/team.ts';
import { createMachine } from '../support/farero.ts';
import { delegate, scripted } from '../support/team.ts';
import { openHome } from './support.ts';

const STEPS = {
  lead: [delegate, { wait: 'reports' }, { say: 'All good.' }],
  helper: [
    { fail: 'rejected', model: 'opus' },
    { usage: { inputTokens: 9, outputTokens: 1, cost: 2 } },
    { say: 'Fine.' },
  ],
};
const roles = {
  lead: { instructions: 'Lead.', models: [{ model: 'sonnet' }] },
  helper: {
    instructions: 'Help.',
    readOnly: true,
    models: [{ model: 'opus' }],
    requires: { independentFrom: ['lead'] },
  },
};

test('a rerun needs no package and keeps its constraints, and diff tells the two runs apart', async () => {
  const machine = createMachine();
  await createRepository(machine);
  const first = (await machine.json(scripted(machine, STEPS, { extension: { roles } }))).receipt.run;
  rmSync(path.join(machine.work, 'team'), { recursive: true });
  rmSync(path.join(machine.work, 'script.json'));
  await machine.git('commit', '--allow-empty', '-m', 'Move on');
  const { runs, sql, count, copyRun } = openHome(machine);

  const args = [
    'runs',
    'rerun',
    'last',
    '--model',
    'helper=haiku',
    '--max-tasks',
    '7',
    '--operation',
    'again',
  ];
  const { receipt, stderr } = await machine.json(args);
  const second = receipt.run;
  expect(second).toMatchObject({
    status: 'completed',
    plan: { repeats: first.id, revision: first.plan.revision },
  });
  expect(second.plan.continues).toBeUndefined();
  expect(stderr).toContain(`started at ${first.plan.workspace.commit.slice(0, 12)}`);
  expect([(await machine.json(args)).receipt, count('runs')]).toEqual([receipt, 2]);
  expect((await runs.verify(second.id)).verified).toBe(true);

  const diff = await runs.diff(first.id, 'last');
  expect(diff.runs.map(({ id }) => id)).toEqual([first.id, second.id]);
  expect(diff.differences.filter(({ subject }) => subject !== 'time').map(Object.values)).toEqual([
    ['models', 'team/helper planned', 'simulate/opus', 'simulate/haiku'],
    ['models', 'team/helper used', 'simulate/opus (rejected)', 'simulate/haiku'],
    ['settings', 'commit', first.plan.workspace.commit, (await machine.git('rev-parse', 'HEAD')).trim()],
    ['settings', 'maxTasks', '200', '7'],
    ['settings', 'repeats', first.id],
    ['outcome', 'status', 'failed', 'completed'],
    ['outcome', 'reason', expect.stringContaining('incomplete')],
    ['outcome', 'team/helper tasks', '1 failed (rejected)', '1 completed'],
    ['usage', 'input tokens', 'unknown', '9'],
    ['usage', 'output tokens', 'unknown', '1'],
    ['usage', 'cost', 'unknown', '$2.00 + unknown'],
  ]);
  expect(await text(runs.export(second.id, { format: 'markdown' }))).toContain(first.id);
  expect((await runs.diff(first.id, first.id)).differences).toEqual([]);

  copyRun(first.id, 'labelled', { plan: (plan) => ({ ...plan, labels: { pr: '7' } }) });
  expect((await runs.diff(first.id, 'labelled')).differences).toContainEqual({
    section: 'settings',
    subject: 'label pr',
    after: '7',
  });

  // Another revision, whose texts are long, wholly changed, or hold escapes.
  const lines = (word, length) => Array.from({ length }, (_, index) => `${word} ${index}\n`).join('');
  const revised = (id, lead, objective, pack) =>
    copyRun(first.id, id, {
      plan: (plan) => ({
        ...plan,
        objective,
        packages: [{ ...plan.packages[0], ...pack }],
        roles: plan.roles.with(0, { ...plan.roles[0], instructions: lead }),
      }),
    });
  sql(`INSERT INTO revisions (digest, name, source, stored_at) VALUES ('sha256:new', 'team', '.', 0)`);
  const [before, after] = [lines('Step', 5000), lines('Step', 5000).replace('Step 70\n', '\x1b[2JStop\n')];
  revised('old', before, lines('Old', 5000));
  revised('new', after, lines('New', 4000), { revision: 'sha256:new', config: { depth: 3 } });
  const { differences } = await runs.diff('old', 'new');
  expect(differences).toMatchObject([
    { section: 'revision', subject: 'team revision', after: 'sha256:new' },
    {
      section: 'revision',
      subject: 'team/lead instructions',
      patch: expect.stringMatching(/^@@ -68,7 \+68,7 @@\n/),
    },
    { section: 'configuration', subject: 'team depth', before: '2', after: '3' },
    { section: 'objective', before: '43,890 characters', after: '34,890 characters' },
  ]);
  expect([applyPatch(before, differences[1].patch), differences[3].patch]).toEqual([after, undefined]);
  const { stdout } = await machine.run(['runs', 'diff', 'old', 'new']);
  expect(stdout).toContain('    -Step 70\n    +\\u001b[2JStop\n');
  expect(stdout).toContain('\nConfiguration\n  team depth: 2 → 3\n');

  const refusalOf = (id, options) => runs.rerun(id, options).catch(({ code }) => code);
  const copyWith = (id, more) => copyRun(first.id, id, { plan: (plan) => ({ ...plan, ...more }) });
  expect(await refusalOf(first.id, { models: { helper: ['sonnet'] } })).toBe('not-independent');
  expect(await refusalOf(copyWith('next', { continues: { run: first.id, origin: first.id } }))).toBe(
    'rerun-of-follow-up',
  );
  expect(await refusalOf(copyWith('moved', { workspace: { path: path.join(machine.root, 'gone') } }))).toBe(
    'no-workspace',
  );
  sql(`UPDATE texts SET text = replace(text, 'Help.', 'Harm.') WHERE run = ?`, first.id);
  expect(await refusalOf(first.id)).toBe('plan-damaged');
});
