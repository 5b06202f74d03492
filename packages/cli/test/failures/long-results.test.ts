import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, onTestFinished, test } from 'vitest';
import { NOTES, shipServers } from '../scenarios/support/servers.ts';
import { createTeam, PANEL } from '../scenarios/support/team.ts';
import { withCommands } from '../support/commands.ts';
import { FARERO } from '../support/farero.ts';

/** Twice to six times as long in a result as it is in characters. */
const HEAVY = '語😀"\n\u0001';

/** Calls tools, and fails on a result that an agent would cut. */
function callerOf(client) {
  const call = async (name, input = {}) => {
    const { content, structuredContent } = await client.callTool({ name, arguments: input });
    expect(Buffer.byteLength(content[0].text)).toBeLessThanOrEqual(36_000);
    return structuredContent ?? { error: content[0].text };
  };
  const pages = async (name, input, [argument, field] = ['offset', 'nextOffset']) => {
    const all = [await call(name, input)];
    while (all.at(-1)[field] !== undefined)
      all.push(await call(name, { ...input, [argument]: all.at(-1)[field] }));
    return all;
  };
  const text = async (name, input, field = 'text') =>
    (await pages(name, input)).map((page) => page[field]).join('');
  const parts = async (name, input) =>
    JSON.parse(
      (await pages(name, input, ['json_offset', 'nextJsonOffset'])).map(({ json }) => json).join(''),
    );
  return { call, pages, text, parts };
}

async function openChat({ env, work }) {
  const client = new Client({ name: 'chat', version: '0' });
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [FARERO, 'mcp'],
      env,
      cwd: work,
      stderr: 'ignore',
    }),
  );
  onTestFinished(() => client.close());
  return callerOf(client);
}

test('long reports come in results that every agent takes whole, and none is passed over', async () => {
  const description = '語'.repeat(900);
  const others = Array.from({ length: 15 }, (_, index) => [
    `other${index}`,
    { ...PANEL.reviewer, description },
  ]);
  const team = await createTeam({
    roles: { lead: PANEL.lead, reviewer: PANEL.reviewer, ...Object.fromEntries(others) },
    repository: false,
  });
  const run = team.start();
  const lead = await run.working('lead');
  const { call, pages, text, parts } = callerOf(await lead.mcp());
  const reports = {
    t2: 'x'.repeat(17_000),
    t3: 'y'.repeat(17_000),
    t4: `${HEAVY.repeat(9000)}.`,
    t5: 'z'.repeat(17_000),
  };
  for (const report of Object.values(reports)) {
    const member = await run.working(await lead.delegate('reviewer'));
    await member.end(report);
    await member.gone;
  }

  const first = await call('list_delegations');
  expect([first.delegations.map(({ task }) => task), first.more]).toEqual([['t2', 't3'], true]);
  await lead.end('Waiting.');
  expect((await lead.turn()).match(/(?<=## Report of )t\d/g)).toEqual(['t4', 't5']);

  const listed = (await pages('list_delegations', { all: true })).flatMap(({ delegations }) => delegations);
  expect(listed.map(({ task }) => task)).toEqual(Object.keys(reports));
  for (const { task, report, nextOffset: offset } of listed)
    expect(report + (await text('read_report', { task, offset, max_chars: 40_000 }))).toBe(reports[task]);
  expect((await parts('list_roles')).roles.filter((role) => role.description === description)).toHaveLength(
    15,
  );
  expect((await call('read_report', { [HEAVY.repeat(20_000)]: 1 })).error).toContain('read_report takes');
  expect((await call('cancel_task', { task: HEAVY.repeat(20_000) })).error).toBeTypeOf('string');
  await lead.end('Done.');
  await run.done();

  const chat = await openChat(team);
  expect(await chat.text('read_run', { run: 'last', part: 'report', task: 't4', max_chars: 40_000 })).toBe(
    reports.t4,
  );
});

test("a package's guide and a command's output come in pages, with nothing lost", async () => {
  const skill = `---\nname: long\ndescription: A long one.\n---\n${HEAVY.repeat(9000)}`;
  const instructions = '語'.repeat(19_000);
  const machine = await withCommands({ instructions }, { 'skills/long/SKILL.md': skill });
  const { call, pages, text, parts } = await openChat(machine);
  const catalog = await parts('plugin_guide', { plugin: 'team' });
  expect(catalog.instructions).toBe(instructions);
  const request = { plugin: 'team', skill: 'long', max_chars: 40_000 };
  const opening = await parts('plugin_guide', request);
  expect(opening.packageInstructions).toBe(instructions);
  const rest = await text('plugin_guide', { ...request, offset: opening.nextOffset }, 'instructions');
  expect(opening.instructions + rest).toBe(skill);

  const code = `for (const name of ['stdout', 'stderr']) process[name].write(name + ${JSON.stringify(HEAVY)}.repeat(5000))`;
  const { ticket } = await call('plugin_prepare', {
    handle: catalog.handle,
    command: 'edit',
    input: { code },
  });
  const ran = await call('plugin_run', { ticket });
  const all = [ran, ...(await pages('plugin_status', { ticket, offset: ran.nextOffset }))];
  for (const name of ['stdout', 'stderr'])
    expect(all.map((page) => page[name]).join('')).toBe(name + HEAVY.repeat(5000));
});

test("a call to a package's server has headers and progress before its answer", async () => {
  const team = await createTeam({ roles: { lead: PANEL.lead }, repository: false });
  await shipServers(team, { notes: NOTES });
  const run = team.start();
  const lead = await run.working('lead');
  await lead.sh('mkfifo gate');
  let onprogress;
  const progressed = new Promise((resolve) => (onprogress = resolve));
  const request = { name: 'notes__sh', arguments: { script: `cat ${team.work}/gate` } };
  const answer = (await lead.mcp()).callTool(request, undefined, { onprogress });
  await Promise.race([progressed, answer]);
  await lead.sh('echo open > gate');
  expect((await answer).content[0].text).toBe('open\n');
  await lead.end('Done.');
  await run.done();
});
