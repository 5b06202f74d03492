import { existsSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { collect, createTeam, models, PANEL, testSandboxed } from './support/team.ts';

const ALONE = { roles: { lead: PANEL.lead } };

const SCHEMA = {
  type: 'object',
  required: ['blocking'],
  properties: { blocking: { type: 'integer' } },
  additionalProperties: false,
};

test('a required role that failed or was never used sends the root back', async () => {
  const team = await createTeam();
  const run = team.start(['--require-role', 'all']);
  const lead = await run.working('lead');
  expect(lead.prompt).toContain('without a report from each of: team/reviewer, team/skeptic');
  await lead.delegate('reviewer');
  await lead.delegate('skeptic');
  await (await run.working('reviewer')).end('Fine.');
  await (await run.working('skeptic')).fail(400);
  await collect(lead, 2);
  await lead.end('All is well.');

  expect(await lead.turn()).toContain('t3 failed, so the work of team/skeptic is not done.');
  await lead.delegate('skeptic', 'Again.');
  await (await run.working('t4')).end('Doubtful.');
  await collect(lead, 1);
  await lead.end('Doubts remain.');
  expect(await run.done()).toMatchObject({ exitCode: 0, receipt: { run: { report: 'Doubts remain.' } } });
});

test.each([
  [['--require-role', 'skeptic'], 'incomplete'],
  [[], 'incomplete'],
  [['--check', 'exit 3'], 'check-failed'],
  [['--result-schema', 'schema.json'], 'result-missing'],
])('%j fails the run after three more rounds, and keeps the report', async (flags, code) => {
  const team = await createTeam(
    code === 'incomplete' ? { stage: { manner: () => ({ stubborn: true }) } } : ALONE,
  );
  team.write('schema.json', SCHEMA);
  const run = team.start(flags);
  const lead = await run.agent('lead');
  for (const round of [0, 1, 2, 3]) await lead.report(`Round ${round}.`);
  expect(await run.done()).toMatchObject({
    exitCode: 1,
    receipt: { status: 'failed', error: { code }, run: { status: 'failed', report: 'Round 3.' } },
  });
});

test('checks run in order, and the root gets the end of what the failed one printed', async () => {
  const team = await createTeam();
  const failing = 'seq 100000; test -f fixed || { printf "\\033[31mnot\\033[0m fixed" >&2; exit 2; }';
  const run = team.start(['--check', failing, '--check', 'touch second']);
  const lead = await run.working('lead');
  await lead.end('Done.');
  const prompt = await lead.turn();
  expect([prompt.length < 20_000, existsSync(path.join(team.work, 'second'))]).toEqual([true, false]);
  expect(prompt).toMatch(/exited with 2[^]*not fixed\n\nDo what is left of your task, then [^\n]*$/);
  await lead.sh('touch fixed');
  await lead.end('Fixed.');
  expect((await run.done()).receipt.run).toMatchObject({
    status: 'completed',
    changes: { files: ['fixed', 'second'] },
    checks: [{ status: 'passed' }, { command: 'touch second', status: 'passed' }],
  });
});

testSandboxed('a check is confined, and sees no secret of the caller', async () => {
  const team = await createTeam({ roles: { lead: { readOnly: true, models: models('m1') } } });
  const check = `touch x && ! test -e ${team.home}/farero.db && test -z "$SECRET" && touch "$TMPDIR/x"`;
  const run = team.start(['--check', check], { env: { SECRET: 'hidden' } });
  await (await run.working('lead')).end('Done.');
  expect((await run.done()).exitCode).toBe(0);
  expect(await team.git('status', '--porcelain')).toBe('');
});

test.each(['SIGKILL', 'SIGTERM'])(
  'a check cut by %s runs again on resume, and the root does not',
  async (signal) => {
    const team = await createTeam();
    await team.launch('mkfifo', ['begun']);
    const first = team.start(['--check', 'test -f go || { echo > begun; tail -f /dev/null; }']);
    await (await first.working('lead')).end('Done.');
    await team.launch('cat', ['begun']);
    first.kill(signal);
    await first.ended;
    team.write('go', '');
    expect((await team.ok(['runs', 'resume', 'last'])).run.report).toBe('Done.');
    expect(team.stage.agents).toHaveLength(1);
  },
);

test('a silent check fails by the idle limit', async () => {
  const team = await createTeam();
  const run = team.start(['--check', 'tail -f /dev/null', '--idle-timeout', '5s']);
  const lead = await run.working('lead');
  await lead.end('Done.');
  expect(await lead.turn()).toContain('printed nothing for 5s');
});

test('a result must fit the schema, and the verdict has a code of its own', async () => {
  const team = await createTeam();
  team.write('schema.json', `\uFEFF${JSON.stringify(SCHEMA, undefined, 2).replaceAll('\n', '\r\n')}`);
  const run = team.start(['--result-schema', 'schema.json', '--check', 'false']);
  const lead = await run.working('lead');
  const submit = (outcome, result) => lead.call('submit_result', { outcome, result });
  expect((await submit('success')).error).toContain('result is missing');
  expect((await submit('failure', { blocking: '2' })).error).toContain('result/blocking must be integer');
  expect(await submit('failure', '{"blocking": 2}')).toEqual({ outcome: 'failure' });
  await lead.end();
  expect(await run.done()).toMatchObject({
    exitCode: 1,
    receipt: { error: { code: 'verdict' }, run: { result: { blocking: 2 } } },
  });
});

test('a requirement that cannot be meant is refused before anything starts', async () => {
  const team = await createTeam();
  team.write('typo.json', { requierd: ['a'] });
  team.write('broken.json', '{"type": ');
  const cases = [
    [['--require-role', 'skeptik'], 'unknown-role'],
    [['--check', ' '], 'bad-value'],
    [['--setup', 'true'], 'nothing-to-set-up'],
    ...['typo.json', 'broken.json', 'absent.json'].map((file) => [
      ['--result-schema', file],
      'bad-result-schema',
    ]),
  ];
  for (const [flags, code] of cases) {
    expect(await team.start(flags).done()).toMatchObject({ exitCode: 2, receipt: { error: { code } } });
  }
  expect(team.stage.agents).toEqual([]);
});

test("a failed check's hint leads to its output", async () => {
  const team = await createTeam();
  const { error } = (await team.start(['--simulate', '--check', 'echo $((6 * 7)) broken; exit 1']).done())
    .receipt;
  const { stdout } = await team.run(error.hint.split('farero ')[1].split(' '));
  expect(stdout.trimEnd()).toMatch(/42 broken$/);
});

test('the summary and the export say which checks passed, failed and did not run', async () => {
  const team = await createTeam(ALONE);
  await team
    .start(['--simulate', ...['true', 'exit 3', 'pwd'].flatMap((check) => ['--check', check])])
    .done();
  expect((await team.run(['runs', 'export', 'last'])).stdout).toMatch(
    /- Check passed: true\n- Check failed: exit 3 \\?\(exited with 3\\?\)\n- Check not run: pwd\n/,
  );
});

test("a root's reason for working alone is in the summary, and a follow-up to a team's work needs none", async () => {
  const team = await createTeam({ repository: false });
  const alone = team.start();
  await (await alone.working('lead')).end('Nothing changed.');
  const { run } = (await alone.done()).receipt;
  expect(run).toMatchObject({
    status: 'completed',
    report: 'Nothing changed.',
    alone: 'The test needs no member.',
  });
  expect(run.summary).toContain('The root worked alone, and said: The test needs no member.');

  await team.start(['--simulate']).done();
  const { plan, alone: reason } = (await team.ok(['runs', 'continue', 'last', 'Explain.'])).run;
  expect([plan.requirements.memberReported, reason]).toEqual([true, undefined]);
});

test('the summary cuts a long check, and marks the cut once', async () => {
  const team = await createTeam({ ...ALONE, repository: false });
  const { run } = (await team.start(['--simulate', '--check', `: ${'x'.repeat(400)}`]).done()).receipt;
  expect(run.summary).toContain(`Check passed: : ${'x'.repeat(298)}…`);
});
