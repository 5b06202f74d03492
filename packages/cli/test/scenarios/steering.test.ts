import { expect, test } from 'vitest';
import { collect, createTeam } from './support/team.ts';

test('a question makes the run wait with no process, and the answer carries it on', async () => {
  const team = await createTeam();
  const first = team.start();
  const lead = await first.working('lead');
  expect(await lead.call('ask_user', { question: 'Which branch?' })).toEqual({ question: 'q1' });
  await lead.end('Asked.');
  expect(await first.done()).toMatchObject({
    exitCode: 6,
    receipt: { run: { status: 'waiting', questions: [{ id: 'q1', text: 'Which branch?' }] } },
  });
  await lead.gone;

  expect((await team.json(['runs', 'answer', 'last', 'q2', 'x'])).exitCode).toBe(2);
  await team.ok(['runs', 'send', 'last', 'And be quick.']);
  const run = team.drive(['runs', 'answer', 'last', 'q1', 'The release branch.']);
  const again = await run.working('lead');
  expect(again.loaded).toBe(true);
  expect(again.prompt).toMatch(/Which branch\?.*The release branch\./s);
  expect(again.prompt).toContain('And be quick.');
  await again.end('Done.');
  expect(await run.done()).toMatchObject({
    exitCode: 0,
    receipt: { run: { questions: [{ answer: 'The release branch.' }] } },
  });
  expect((await team.json(['runs', 'send', 'last', 'Too late.'])).receipt.error.code).toBe('run-ended');
});

test('other processes answer, send to, pause and wait for a run that has an owner', async () => {
  const team = await createTeam();
  const first = team.start();
  const lead = await first.working('lead');
  await lead.delegate('reviewer');
  await lead.call('ask_user', { question: 'Strict?' });
  await lead.end('Waiting.');
  await first.working('reviewer');

  expect((await team.json(['runs', 'resume', 'last'])).receipt.error.code).toBe('run-owned');
  await team.json(['runs', 'answer', 'last', 'q1', 'Very.']);
  expect(await lead.report('Waiting.')).toContain('Very.');
  await team.ok(['runs', 'send', 'last', 'Mind the tests.']);
  expect(await lead.report('Waiting.')).toContain('Mind the tests.');

  const waiter = team.json(['runs', 'wait', 'last']);
  expect((await team.ok(['runs', 'pause', 'last'])).run.status).toBe('paused');
  expect([(await first.done()).exitCode, (await waiter).exitCode]).toEqual([6, 6]);
  expect((await team.ok(['runs', 'cancel', 'last'])).run).toMatchObject({
    status: 'cancelled',
    changes: { count: 0 },
  });
});

test.each([false, true])(
  'a delegation continues the conversation of a finished task (forgotten: %s)',
  async (forgets) => {
    const team = await createTeam({ stage: { manner: () => ({ forgets }) } });
    const run = team.start();
    const lead = await run.working('lead');
    await lead.delegate('reviewer', 'Read the diff.');
    const first = await run.working('t2');
    await first.end('Line 2 is odd.');
    await collect(lead, 1);
    expect(
      (await lead.call('delegate_task', { role: 'skeptic', prompt: 'Why?', continue: 't2' })).error,
    ).toContain('team/reviewer');
    await lead.call('delegate_task', { role: 'reviewer', prompt: 'Why?', continue: 't2' });
    // An agent that cannot load the session is started afresh.
    if (forgets) await run.agent('t3');
    const second = await run.working('t3');
    expect([second.session === first.session, second.prompt.includes('Line 2 is odd.')]).toEqual([
      !forgets,
      forgets,
    ]);
    await second.end('Because.');
    await collect(lead, 1);
    await lead.end('Done.');
    expect((await run.done()).receipt.run.tasks[2]).toMatchObject({ continues: 't2', report: 'Because.' });
  },
);

test('an answer to a run that was cut in mid-turn arrives once, with the brief and earlier messages', async () => {
  const team = await createTeam();
  const first = team.start();
  const lead = await first.working('lead');
  await team.ok(['runs', 'send', 'last', 'Leave the tests alone.']);
  await lead.end('Begun.');
  await lead.turn();
  await lead.call('ask_user', { question: 'Strict?' });
  await lead.end('Asked.');
  await first.ended;

  const second = team.drive(['runs', 'answer', 'last', 'q1', 'Very.']);
  await (await second.working('lead')).call('ask_user', { question: 'Fast?' });
  second.kill('SIGKILL');
  await second.ended;

  const run = team.drive(['runs', 'answer', 'last', 'q2', 'Slowly.']);
  const again = await run.working('lead');
  expect(again.prompt.match(/Review the change|Very|Slowly|Leave the tests/g)).toEqual([
    'Review the change',
    'Very',
    'Slowly',
    'Leave the tests',
  ]);
  await again.end('Done.');
  expect((await run.done()).receipt.run.report).toBe('Done.');
});
