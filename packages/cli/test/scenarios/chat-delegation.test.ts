import { readFileSync } from 'node:fs';
import path from 'node:path';
import { MAX_RESULT_BYTES } from '@farero/base';
import { expect, test } from 'vitest';
import { openChat } from '../support/chat.ts';
import { collect, createTeam, models, PANEL } from './support/team.ts';

const ROLES = {
  ...PANEL,
  builder: { models: models('m1') },
  judge: { readOnly: true, fanout: 'per-vendor', models: models('opus', 'gpt-6') },
};

async function openTeamChat(selectors, settings) {
  const team = await createTeam({ roles: ROLES, stage: { models: ['m1', 'm2', 'opus', 'gpt-6'] }, settings });
  await team.ok(['plugins', 'install', team.source, '--yes']);
  const flags = selectors.flatMap((selector) => ['--delegate', selector]);
  const open = () => openChat(team, { flags });
  return { team, open, chat: await open() };
}

test('a chat reaches only the listed roles, and a later chat gets the report of a task that outlived it', async () => {
  const { team, open, chat } = await openTeamChat(['reviewer', 'team/judge']);
  const misspelt = await team.run(['mcp', '--delegate', 'team/reviewr']);
  expect(misspelt).toMatchObject({
    exitCode: 2,
    stdout: '',
    stderr: expect.stringContaining('team/reviewer'),
  });

  const { roles } = await chat.call('list_roles');
  expect(roles.map(({ role }) => role)).toEqual(['team/reviewer', 'team/judge']);
  for (const role of ['lead', 'team/lead', 'team/go', 'change-review/reviewer', 'Reviewer', '__proto__', ''])
    expect((await chat.call('delegate_task', { role, prompt: 'Go.' })).error).toContain('not a role you may');

  const prompt = '--objective-file @app.js <the task> ${HOME} $ARGUMENTS';
  const { task } = await chat.call('delegate_task', { role: 'reviewer', prompt });
  const reviewer = await team.stage.agent('reviewer');
  expect(await reviewer.turn()).toContain(prompt);
  expect((await reviewer.call('ask_user', { question: 'Which?' })).error).toBeDefined();
  expect(await chat.call('list_delegations')).toMatchObject({
    open: 1,
    delegations: [{ task, status: 'running' }],
  });
  // Some chats end every descendant of the server when they close. Only the remover of its temporary files may be one.
  const processes = (await team.launch('ps', ['-A', '-o', 'ppid=,args='])).stdout.split('\n');
  const parents = processes
    .filter((line) => !/^ *\d+ \/bin\/sh -c +trap /.test(line))
    .map((line) => parseInt(line));
  expect([process.pid, chat.transport.pid].map((pid) => parents.includes(pid))).toEqual([true, false]);
  process.kill(chat.transport.pid, 'SIGKILL');

  const later = await open();
  const waiting = later.call('list_delegations', { all: true, wait: true });
  const report = '🙂\u0001'.repeat(20_000);
  await reviewer.end(report);
  const result = await waiting;
  expect(Buffer.byteLength(JSON.stringify(result))).toBeLessThanOrEqual(MAX_RESULT_BYTES);
  const [{ report: start, nextOffset, ...rest }] = result.delegations;
  expect(rest).toMatchObject({ task, status: 'completed', source: { reviewer: { model: 'm2' } } });
  const { text } = await later.call('read_run', { run: task, part: 'report', offset: nextOffset });
  expect(start + text).toBe(report.slice(0, nextOffset + text.length));

  const again = { prompt: 'Sure?', continue: task };
  expect((await later.call('delegate_task', { ...again, role: 'judge' })).error).toContain(
    'not a finished task',
  );
  const { task: followUp } = await later.call('delegate_task', { ...again, role: 'reviewer' });
  const resumed = await team.stage.agent('reviewer');
  await resumed.report('Sure.');
  expect(resumed.session).toBe(reviewer.session);

  const ruling = { role: 'judge', prompt: 'Rule.' };
  expect((await later.call('delegate_task', { ...ruling, maker: 'nobody' })).error).toContain('openai');
  const { task: judged } = await later.call('delegate_task', { ...ruling, maker: 'openai' });
  await (await team.stage.agent('judge')).report('Ruled.');
  expect(await collect(later, 2)).toMatchObject({
    [followUp]: { report: 'Sure.' },
    [judged]: { source: { reviewer: { maker: 'openai' } } },
  });
  expect(await later.call('list_delegations', { wait: true })).toEqual({
    delegations: [],
    open: 0,
    more: false,
  });
  const { runs } = await team.ok(['runs', 'list', '--label', 'via=chat']);
  expect(runs.map(({ id }) => id)).toEqual([judged, followUp, task]);
});

test("a chat's writer works in a private clone, within the person's limits", async () => {
  const limits = { maxParallel: 1, maxTasks: 2, maxCost: 3 };
  const { team, chat } = await openTeamChat(['builder'], { limits });
  const give = () => chat.call('delegate_task', { role: 'builder', prompt: 'Build.' });
  const [{ task }, second] = await Promise.all([give(), give()]);
  expect(second.error).toContain('limit of 1 open tasks');
  const builder = await team.stage.agent('builder');
  await builder.turn();
  await builder.sh('echo three >> app.js');
  await builder.end('Built.');
  const { changes } = (await collect(chat, 1))[task];
  const app = () => readFileSync(path.join(team.work, 'app.js'), 'utf8');
  expect([app(), changes]).toMatchObject(['one\ntwo\n', { files: 1, apply: `farero runs apply ${task}` }]);
  await team.ok(changes.apply.split(' ').slice(1));
  expect(app()).toBe('one\ntwo\nthree\n');

  const { task: costly } = await give();
  const spender = await team.stage.agent('builder');
  await spender.turn();
  await spender.update({
    sessionUpdate: 'usage_update',
    used: 1,
    size: 9,
    cost: { amount: 4, currency: 'USD' },
  });
  expect((await chat.call('list_delegations', { wait: true })).delegations).toMatchObject([
    { task: costly, status: 'paused', error: { message: expect.stringContaining(`runs resume ${costly}`) } },
  ]);
  expect((await give()).error).toContain('limits.maxTasks');
  team.saveSettings({ limits: { maxCost: 3 } });
  expect((await give()).error).toContain('limits.maxCost');
});

test("tasks at work together divide the chat's budget, and give back what they do not spend", async () => {
  const limits = { maxParallel: 2, maxTokens: 9000, maxCost: 6 };
  const { team, chat } = await openTeamChat(['reviewer'], { limits });
  const give = async () => {
    const { task } = await chat.call('delegate_task', { role: 'reviewer', prompt: 'Go.' });
    const agent = await team.stage.agent('reviewer');
    await agent.turn();
    return { agent, limits: (await team.ok(['runs', 'show', task])).run.plan.limits };
  };
  const [first, second] = [await give(), await give()];
  const half = { maxTokens: 4500, maxCost: 3 };
  expect([first.limits, second.limits]).toMatchObject([half, half]);

  const cost = { amount: 1, currency: 'USD' };
  await first.agent.update({ sessionUpdate: 'usage_update', used: 1, size: 9, cost });
  await first.agent.end('Seen.');
  await collect(chat, 1);
  const third = await give();
  expect(third.limits).toMatchObject({ maxTokens: 4500, maxCost: 2 });
  await Promise.all([second.agent.end('Seen.'), third.agent.end('Seen.')]);
  await collect(chat, 2);
});

test('an agent file that is edited or removed while a chat is open gives it no more than was listed', async () => {
  const team = await createTeam();
  const writeAgent = (tools) =>
    team.write(
      '.claude/agents/critic.md',
      `---\nname: critic\ndescription: Doubts.\ntools: ${tools}\n---\nDoubt it.`,
    );
  writeAgent('Read');
  await team.ok(['plugins', 'install', team.source, '--yes']);
  team.saveSettings({ defaultModels: models('m1'), roles: { reviewer: { readOnly: true } } });
  const chat = await openChat(team, { flags: ['--delegate', '.claude/critic', '--delegate', 'reviewer'] });
  writeAgent('Read, Edit');
  team.saveSettings({ defaultModels: models('m1') });
  expect((await chat.call('delegate_task', { role: 'reviewer', prompt: 'Go.' })).error).toContain(
    'no longer exists',
  );
  const { task } = await chat.call('delegate_task', { role: 'critic', prompt: 'Go.' });
  await (await team.stage.agent('t1')).report('Doubted.');
  expect((await collect(chat, 1))[task].report).toBe('Doubted.');
  expect((await team.show()).plan.roles).toMatchObject([{ selector: '.claude/critic', readOnly: true }]);
});

test("two chats share maxParallel, a task gets the cost that is left, and no follow-up inherits a person's grant", async () => {
  const { team, open, chat } = await openTeamChat(['reviewer'], { limits: { maxParallel: 1, maxCost: 3 } });
  const chats = [chat, await open()];
  const give = (one, more) => one.call('delegate_task', { role: 'reviewer', prompt: 'Go.', ...more });
  const given = await Promise.all(chats.map((one) => give(one)));
  expect(given.filter(({ task }) => task)).toHaveLength(1);
  const first = chats[given.findIndex(({ task }) => task)];
  const reviewer = await team.stage.agent('reviewer');
  await reviewer.turn();
  await reviewer.update({
    sessionUpdate: 'usage_update',
    used: 1,
    size: 9,
    cost: { amount: 1, currency: 'USD' },
  });
  await reviewer.end('Seen.');
  await collect(first, 1);

  const widened = team.drive(['runs', 'continue', 'last', 'Again.', '--allow-host', '127.0.0.1:9']);
  await (await widened.working('reviewer')).end('Seen again.');
  const { id } = (await widened.done()).receipt.run;
  expect((await give(first, { continue: id })).error).toContain('not a finished task');
  const { task } = await give(first);
  await (await team.stage.agent('reviewer')).report('Seen.');
  await collect(first, 1);
  expect((await team.ok(['runs', 'show', task])).run.plan.limits.maxCost).toBe(2);
});
