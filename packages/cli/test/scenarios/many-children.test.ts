import { expect, test } from 'vitest';
import { createTeam } from './support/team.ts';

const idsOf = ({ delegations }) => delegations.map(({ task }) => task);

test('a lead is given its many children in pages, and the latest of them when it is resumed', async () => {
  const team = await createTeam({ repository: false });
  const run = team.start();
  const lead = await run.working('lead');
  // The first holds the role, so that the rest start no process.
  const open = await lead.delegate('reviewer');
  const queued = [];
  for (let count = 0; count < 62; count++) queued.push(await lead.delegate('reviewer'));
  const ended = queued.toReversed();
  for (const task of ended) await lead.call('cancel_task', { task });

  const first = await lead.call('list_delegations', { all: true });
  expect([idsOf(first), first.nextOffset]).toEqual([[open, ...queued.slice(0, 59)], 60]);
  // The first page passed over the earliest news, so it counts none as listed.
  const news = await lead.call('list_delegations');
  expect([idsOf(news), news.more]).toEqual([[...ended.slice(0, 60), open], true]);
  const rest = await lead.call('list_delegations');
  expect([idsOf(rest), rest.more]).toEqual([[...ended.slice(60), open], false]);
  const last = await lead.call('list_delegations', { all: true, offset: 60 });
  expect([idsOf(last), last.nextOffset]).toEqual([queued.slice(59), undefined]);

  run.kill('SIGTERM');
  await run.ended;
  const resumed = team.drive(['runs', 'resume', 'last']);
  const { prompt } = await resumed.working('lead');
  expect(prompt).toContain('2 more tasks ended before these.');
  expect([...prompt.matchAll(/^## Report of (t\d+)/gm)].map(([, task]) => task)).toEqual(ended.slice(2));
  expect(prompt).toContain(`Still open: ${open} (team/reviewer).`);
  resumed.kill('SIGTERM');
  await resumed.ended;
});
