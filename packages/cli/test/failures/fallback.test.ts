import { expect, test } from 'vitest';
import { createTeam, models } from '../scenarios/support/team.ts';

const roles = { lead: { models: models('m1', 'm2', 'm3') } };

test('a rate limit and a refused login move down the chain, and the next model is told what was done', async () => {
  const team = await createTeam({ roles });
  const run = team.start();
  const first = await run.working('lead');
  await first.update({
    sessionUpdate: 'tool_call',
    toolCallId: '1',
    title: 'Edit app.js',
    kind: 'edit',
    status: 'completed',
  });
  await first.fail(429, { retryAfter: 600 });
  await (await run.working('lead')).fail(-32000);
  const third = await run.working('lead');
  expect(third.prompt).toMatch(/Review the change\..*Edit app\.js/s);
  const answer = 'Error 429: the code does not handle a rate limit or a failed login.';
  await third.end(answer);

  const { report, tasks, summary } = (await run.done()).receipt.run;
  expect(report).toBe(answer);
  expect(tasks[0].attempts).toMatchObject([
    { model: 'm1', outcome: 'failed', error: { kind: 'rate-limit', retryAfterMs: 600_000 } },
    { model: 'm2', outcome: 'failed', error: { kind: 'auth' } },
    { model: 'm3', outcome: 'completed' },
  ]);
  expect(summary).toContain('team/lead fell back from stage/m1 to stage/m2 after: rate-limit');
});

test('a 400 fails the task without trying another model', async () => {
  const team = await createTeam({ roles });
  const run = team.start();
  await (await run.working('lead')).fail(400);
  expect(await run.done()).toMatchObject({
    exitCode: 1,
    receipt: { run: { tasks: [{ attempts: [{ error: { kind: 'rejected' } }] }] } },
  });
});

test('with no other model, the retry time is honoured; with none left, the run pauses until it is resumed', async () => {
  const team = await createTeam({ roles: { lead: { models: models('m1') } } });
  const first = team.start();
  await (await first.working('lead')).fail(429, { retryAfterMs: 2500 });
  await (await first.working('lead')).fail(401);
  expect(await first.done()).toMatchObject({ exitCode: 6, receipt: { error: { code: 'no-model' } } });
  const { events } = await team.ok(['runs', 'events', 'last']);
  const [failed, retried] = [
    events.find(({ type }) => type === 'attempt.failed'),
    events.findLast(({ type }) => type === 'attempt.started'),
  ];
  expect(retried.at - failed.at).toBeGreaterThanOrEqual(2500);

  const run = team.drive(['runs', 'resume', 'last']);
  await (await run.working('lead')).end('Logged in now.');
  expect((await run.done()).exitCode).toBe(0);
});

test('outages with work done between them never use a model up', async () => {
  const team = await createTeam({ roles: { lead: { models: models('m1') } }, repository: false });
  const run = team.start();
  for (let outages = 0; outages < 3; outages++) {
    const lead = await run.working('lead');
    await lead.update({ sessionUpdate: 'tool_call', toolCallId: '1', title: 'Read', status: 'completed' });
    await lead.fail(503);
  }
  await (await run.working('lead')).end('Done.');
  expect((await run.done()).exitCode).toBe(0);
});
