import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished, test } from 'vitest';
import { openChat } from '../support/chat.ts';
import { openLeash, withCommands } from '../support/commands.ts';
import { createMachine, FARERO } from '../support/farero.ts';
import { alone, scripted } from '../support/team.ts';

test('a chat gets the guide and commands, and no tool that starts a run', async () => {
  const machine = await withCommands();
  const { client, call, prepare } = await openChat(machine);
  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual([
    'plugin_guide',
    'plugin_prepare',
    'plugin_run',
    'plugin_status',
    'list_runs',
    'read_run',
  ]);
  expect((await call('delegate_task', { role: 'lead', prompt: 'Go.' })).error).toContain('no such tool');
  expect(await call('plugin_guide')).toMatchObject({ plugins: [{ plugin: 'team' }] });
  const ticket = await prepare('console.log(process.cwd())');
  expect(await call('plugin_run', { ticket })).toMatchObject({
    status: 'completed',
    stdout: `${machine.work}\n`,
  });
  const elsewhere = await openChat(machine, { cwd: machine.source });
  expect((await elsewhere.call('plugin_status', { ticket })).error).toContain('not a ticket of yours');

  const stale = await prepare('console.log(1)');
  machine.write('team/new.txt', 'An update.');
  await machine.ok(['plugins', 'update', 'team', '--yes']);
  expect((await call('plugin_run', { ticket: stale })).error).toContain(
    'not the handle of a revision in use',
  );

  const prepared = await prepare('console.log(1)');
  await machine.ok(['plugins', 'disable', 'team']);
  machine.write('farero.json', {
    plugins: { other: { source: './other', digest: `sha256:${'0'.repeat(64)}` } },
  });
  expect((await call('plugin_run', { ticket: prepared })).error).toContain('team is disabled');
  expect(await call('plugin_guide')).toEqual({
    plugins: [],
    unavailable: [
      { plugin: 'other', reason: expect.stringContaining('farero plugins sync') },
      { plugin: 'team', reason: expect.stringContaining('farero plugins enable team') },
    ],
  });
});

test('leaving cancels a command, and a kill leaves it uncertain for the next chat', async () => {
  const [machine, leash] = [await withCommands(), await openLeash()];
  let chat = await openChat(machine);
  for (const status of ['cancelled', 'uncertain']) {
    const ticket = await chat.prepare(leash.code);
    const running = chat.call('plugin_run', { ticket }).catch(() => {});
    const command = await leash.next();
    if (status === 'uncertain') process.kill(chat.transport.pid, 'SIGKILL');
    else await chat.client.close();
    await Promise.all([command.gone, running]);
    chat = await openChat(machine);
    expect((await chat.call('plugin_run', { ticket })).status).toBe(status);
  }
  expect(leash.count()).toBe(2);
});

test("a chat reads a run's findings", async () => {
  const machine = await withCommands();
  const { run } = await machine.ok(['demo']);
  const { call } = await openChat(machine);
  const { text } = await call('read_run', { run: run.id, part: 'findings' });
  expect(
    text
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toEqual(run.findings);
  expect(run.findings.filter(({ status }) => status === 'confirmed')).toHaveLength(5);
});

test('a chat reads a run in pages, with the commands that it made', async () => {
  const machine = await withCommands();
  const { handle } = await machine.ok(['plugins', 'guide', 'team']);
  const report = 'a🙂'.repeat(1000);
  const prepared = { call: 'plugin_prepare', arguments: { handle, command: 'look', input: { code: '1' } } };
  const script = machine.write('script.json', { roles: { lead: [alone, prepared, { say: report }] } });
  const { run } = await machine.ok(['workflows', 'start', 'team/build', '--simulate', script]);
  const { call } = await openChat(machine);
  const read = (input) => call('read_run', { run: 'last', ...input });

  expect(await call('list_runs')).toEqual({ runs: [expect.objectContaining({ id: run.id })] });
  expect(await call('list_runs', { offset: 1 })).toEqual({ runs: [] });
  expect((await read({})).text).toContain('t1 team/lead completed');
  const pages = [];
  for (let offset = 0; offset !== undefined; offset = pages.at(-1).nextOffset) {
    pages.push(await read({ part: 'report', offset, max_chars: 1000 }));
  }
  expect([pages.length > 2, pages.map(({ text }) => text).join('')]).toEqual([true, report]);
  expect((await read({ part: 'transcript' })).text).toContain('You are the role team/lead');
  expect(JSON.parse((await read({ part: 'commands' })).text)).toMatchObject({
    task: 't1',
    command: 'look',
    status: 'prepared',
  });
  expect((await read({ task: 't9' })).error).toContain('no such task');
  expect((await read({ offset: 1e6 })).error).toContain('The offset must be');
});

test('a chat is not told of a question that can no longer be answered', async () => {
  const machine = createMachine();
  const lead = [{ call: 'ask_user', arguments: { question: 'Which one?' } }, { wait: 'prompt' }];
  await machine.json(scripted(machine, { lead }));
  const { call } = await openChat(machine);
  expect((await call('read_run', { run: 'last' })).text).toContain('q1 asks: Which one?');
  await machine.ok(['runs', 'cancel', 'last']);
  expect((await call('read_run', { run: 'last' })).text).not.toContain('Which one?');
});

test('a chat may speak MCP 2026-07-28, and a script may close stdin before its answers come', async () => {
  const { env, work, run } = createMachine();
  const client = new Client({ name: 'chat', version: '0' }, { versionNegotiation: { mode: 'auto' } });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [FARERO, 'mcp'], env, cwd: work }),
  );
  onTestFinished(() => client.close());
  expect(client.getNegotiatedProtocolVersion()).toBe('2026-07-28');
  expect(client.getInstructions()).toContain('plugin_guide');
  expect((await client.listTools()).tools).toHaveLength(6);
  expect((await client.callTool({ name: 'list_runs' })).structuredContent).toEqual({ runs: [] });

  const request = { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'plugin_guide' } };
  const { exitCode, stdout } = await run(['mcp'], { input: `${JSON.stringify(request)}\n` });
  expect([exitCode, JSON.parse(stdout).result.structuredContent]).toMatchObject([0, { plugins: [] }]);
});
