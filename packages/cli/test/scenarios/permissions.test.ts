import { expect, test } from 'vitest';
import { collect, createTeam, models } from './support/team.ts';

const roles = { lead: { models: models('m1') }, builder: { models: models('m2') } };
const shell = (command, description) => ({
  kind: 'execute',
  title: command,
  rawInput: { command, description },
});

test('a request that nobody can answer becomes a question, and approval grants that one call', async () => {
  const team = await createTeam({ roles });
  const first = team.start(['--sandbox', 'off']);
  const lead = await first.working('lead');
  await lead.delegate('builder');
  const builder = await first.working('builder');
  for (const command of ['npm test', 'npm test', 'rm -r dist'])
    expect(await builder.askPermission(shell(command))).toBe(false);
  await builder.end('I was not allowed.');
  // The lead never ends its turn, and the run must come to wait all the same.
  await collect(lead, 1).catch(() => {});
  const { exitCode, receipt } = await first.done();
  expect([exitCode, receipt.run.status]).toEqual([6, 'waiting']);
  expect(receipt.run.questions).toMatchObject([
    { id: 'q1', task: 't2', permission: 'asked', text: expect.stringContaining('npm test') },
    { id: 'q2', task: 't2', permission: 'asked' },
  ]);
  await Promise.all([lead.gone, builder.gone]);

  const run = team.drive(['runs', 'answer', 'last', 'q1', 'Yes']);
  const [leadAgain, again] = [await run.working('lead'), await run.working('builder')];
  expect(again.prompt).toContain('They allow it.');
  await team.ok(['runs', 'answer', 'last', 'q2', 'yes, but only the maps']);
  expect(await leadAgain.askPermission({ kind: 'think' })).toBe(true);
  expect(await again.askPermission(shell('npm test', 'In other words'))).toBe(true);
  expect(await again.askPermission(shell('npm test'))).toBe(false);
  await again.end('Tested.');
  expect(await again.turn()).toContain('They do not allow it, and said: yes, but only the maps');
  expect(await again.askPermission(shell('rm -r dist'))).toBe(false);
  const { questions } = await team.show();
  expect(questions.map(({ permission }) => permission)).toEqual(['granted', 'refused', 'asked', 'asked']);
});

test('an unattended run tells agents to decide, and never waits', async () => {
  const team = await createTeam({ roles });
  const run = team.start(['--sandbox', 'off', '--unattended']);
  const lead = await run.working('lead');
  expect(lead.prompt).toContain('Nobody is there');
  expect((await lead.call('ask_user', { question: 'Which?' })).error).toContain('Decide for yourself');
  expect(await lead.askPermission(shell('npm test'))).toBe(false);
  await lead.end('I chose the first.');
  expect(await run.done()).toMatchObject({ exitCode: 0, receipt: { run: { questions: [] } } });
});

test('an approval is for one tool with its arguments, whatever a command is said to do', async () => {
  const tool = (title, rawInput, more) => ({ kind: 'other', title, rawInput, ...more });
  const described = (description) => ({ ...shell('npm test', description), title: description });
  const pairs = [
    [tool('get_issue', { id: 5 }), tool('delete_issue', { id: 5 })],
    [tool('Call', { id: 6 }, { name: 'get_issue' }), tool('Call', { id: 6 }, { name: 'delete_issue' })],
    [tool('edit_issue', { id: 5, description: 'One' }), tool('edit_issue', { id: 5, description: 'Two' })],
    [
      { ...shell('reboot'), title: 'ssh_staging' },
      { ...shell('reboot'), title: 'ssh_production' },
    ],
  ];
  const team = await createTeam({ roles });
  const first = team.start(['--sandbox', 'off']);
  const lead = await first.working('lead');
  for (const call of [...pairs.map(([approved]) => approved), described('Run the tests')])
    await lead.askPermission(call);
  for (const { id } of (await team.show()).questions) await team.ok(['runs', 'answer', 'last', id, 'yes']);

  const answers = [];
  for (const [approved, other] of pairs)
    answers.push([await lead.askPermission(other), await lead.askPermission(approved)]);
  expect(answers).toEqual(pairs.map(() => [false, true]));
  expect(await lead.askPermission(described('Test'))).toBe(true);
});

test('an agent that gives every call the same id gets no other call granted by it', async () => {
  const team = await createTeam({ roles });
  const lead = await team.start(['--sandbox', 'off']).working('lead');
  const call = (id) => ({ toolCallId: 'same', kind: 'other', title: 'delete_issue', rawInput: { id } });
  await lead.askPermission(call(5));
  await team.ok(['runs', 'answer', 'last', 'q1', 'yes']);
  expect([await lead.askPermission(call(5)), await lead.askPermission(call(6))]).toEqual([true, false]);
});
