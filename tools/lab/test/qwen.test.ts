// Qwen Code has no profile, so these tests show what farero does for any ACP agent.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { filesHolding } from '../../../packages/cli/test/support/commands.ts';
import { thoroughTest } from '../../testing/thorough.ts';
import { MODEL, setUpQwen, tools } from './agents/qwen.ts';
import { calls } from './support/bench.ts';
import { sendEvents } from './support/mock-model.ts';
import { expectRulesOnce, writeRules } from './support/rules.ts';

const { create, engine, shell } = tools;
const role = (instructions, traits = {}) => ({ instructions, models: [{ model: MODEL }], ...traits });
const solo = (traits) => ({ lead: role('Sign as Kestrel.', traits) });

test("added by the manual's command, it leads and writes, and as a read-only member reports", async () => {
  const bench = await setUpQwen();
  const { providers } = await bench.ok(['providers', 'list']);
  expect(providers).toMatchObject([{ name: 'qwen', models: [{ id: MODEL, maker: 'alibaba' }] }]);
  expect(providers[0].profile).toBeUndefined();
  writeRules(bench);
  await bench.git('add', '.');
  await bench.git('commit', '-m', 'Add rules');
  const run = bench.start({ ...solo(), reviewer: role('Sign as Heron.', { readOnly: true }) });

  const lead = await run.next('lead');
  expect(lead).toMatchObject({ model: MODEL, latest: expect.stringContaining('Sign as Kestrel.') });
  expectRulesOnce(lead);
  const written = await run.use(lead, create(`${bench.work}/by-lead.txt`, 'by lead\n'));
  expect(written.tools).toContain('mcp__farero__delegate_task');
  (await run.use(written, engine('delegate_task', { role: 'reviewer', prompt: 'Count the lines.' }))).say(
    'Waiting.',
  );

  const member = await run.next('reviewer');
  expect(member.latest).toMatch(/Sign as Heron\..*Count the lines\./);
  const edited = await run.use(member, create(`${bench.work}/by-tool.txt`, 'x\n'));
  const ran = await run.use(edited, shell('echo x > by-shell.txt; git diff main; ls'));
  expect(ran.latest).toContain('+two');
  expect(ran.latest).not.toContain('by-tool.txt');
  ran.say('There are two lines.');
  const woken = await run.next('lead');
  expect(woken.latest).toContain('There are two lines.');
  woken.say('Two, says the reviewer.');

  const { exitCode, receipt } = await run.done();
  expect([exitCode, receipt.run.report]).toEqual([0, 'Two, says the reviewer.']);
  expect(await bench.git('status', '--porcelain', '--ignored')).toBe('?? by-lead.txt\n');
  expect((await calls(bench)).at(-1).output).toContain('+two');
  // Telemetry would have asked for a host, and a suggestion or a classifier for the model.
  expect([receipt.run.refusedHosts, bench.mock.asides, bench.mock.seen.length]).toEqual([[], [], 7]);
  expect(receipt.run.usage).toMatchObject({ inputTokens: 700, cachedReadTokens: 280, outputTokens: 70 });
  expect(receipt.run.tasks.flatMap(({ attempts }) => attempts)).toMatchObject(
    Array(2).fill({ enforcement: 'os', confirmedModel: MODEL }),
  );
});

thoroughTest('after the engine is killed in mid-turn it remembers, and counts no request twice', async () => {
  const bench = await setUpQwen();
  const killed = bench.start(solo());
  await killed.use(await killed.next('lead'), shell('echo $((6 * 7))-marker'));
  const saved = () =>
    filesHolding(path.join(bench.home, 'runs'), '6 * 7').filter((file) => file.includes('.qwen'));
  await expect.poll(saved, { timeout: 60_000 }).not.toEqual([]);
  const spent = async () => (await bench.ok(['runs', 'show', 'last'])).run.usage.inputTokens;
  await expect.poll(spent, { timeout: 60_000 }).toBe(100);
  killed.kill('SIGKILL');
  await killed.ended;

  const run = bench.drive(['runs', 'resume', 'last']);
  const request = await run.next('lead');
  expect([request.raw.includes('6 * 7'), request.tools]).toEqual([
    true,
    expect.arrayContaining(['mcp__farero__ask_user']),
  ]);
  request.say('Done.');
  expect((await run.done()).receipt.run).toMatchObject({ status: 'completed', usage: { inputTokens: 200 } });
  const { events } = await bench.ok(['runs', 'events', 'last']);
  const sessions = events.filter(({ type }) => type === 'attempt.connected').map(({ session }) => session);
  expect(sessions).toEqual([sessions[0], sessions[0]]);
});

thoroughTest.each([
  [401, 'auth', /Incorrect API key[^]*OPENAI_API_KEY/],
  [429, 'rate-limit', /Rate limit/],
  ['unknown-model', 'unknown-model', /does not exist/],
])('%s fails the attempt as %s', async (fault, kind, words) => {
  const bench = await setUpQwen();
  // A wait this short keeps Qwen's own seven tries quick.
  bench.mock.breakModel(MODEL, fault, { 'retry-after-ms': '1', 'retry-after': '0.01' });
  const run = bench.start(solo());
  const firstError = async () =>
    (await bench.json(['runs', 'show', 'last'])).receipt.run?.tasks[0]?.attempts[0]?.error;
  await expect
    .poll(firstError, { timeout: 150_000, interval: 2000 })
    .toMatchObject({ kind, message: expect.stringMatching(words) });
  run.kill('SIGTERM');
  await run.ended;
});

thoroughTest('a budget stops it in the middle of a turn', async () => {
  const bench = await setUpQwen();
  bench.mock.answerWith((request) => request.use(shell(`echo ${bench.mock.seen.length}`)));
  const { receipt } = await bench.start(solo(), ['--max-tokens', '300']).done();
  expect(receipt.run.status).toBe('paused');
  expect(bench.mock.seen.length).toBeLessThan(6);
});

thoroughTest('after it compacts its history, it is given its role again', async () => {
  const bench = await setUpQwen();
  const answer = (response, delta, tokens) => {
    const choice = { index: 0, delta, finish_reason: delta.tool_calls ? 'tool_calls' : 'stop' };
    const usage = { prompt_tokens: tokens, completion_tokens: 10, total_tokens: tokens + 10 };
    sendEvents(response, [
      [undefined, { choices: [choice], usage }],
      [undefined, '[DONE]'],
    ]);
  };
  const NEARLY_FULL = 990_000;
  bench.onAside((response) =>
    answer(response, { content: '<state_snapshot>A summary.</state_snapshot>' }, NEARLY_FULL),
  );
  const run = bench.start(solo());
  const call = { name: 'run_shell_command', arguments: '{"command": "true"}' };
  (await run.next('lead')).respond((response) =>
    answer(response, { tool_calls: [{ index: 0, id: 'a', type: 'function', function: call }] }, NEARLY_FULL),
  );

  // The mock knows a role by its instructions.
  const lost = await run.next(undefined);
  expect(lost.raw).toContain('A summary.');
  lost.say('A report without the role.');
  const reminded = await run.next('lead');
  expect(reminded.latest).toContain('Sign as Kestrel.');
  reminded.say('No defects. Kestrel');
  expect((await run.done()).receipt.run.report).toBe('A report without the role.\n\nNo defects. Kestrel');
});

thoroughTest.each([
  ['as documented', (commands) => commands],
  ['without --bare', (commands) => commands.replace(' --bare', '')],
])(
  'without a sandbox, a read-only role uses the tools of the engine and writes nothing (%s)',
  async (how, edit) => {
    const bench = await setUpQwen(edit);
    const run = bench.start(solo({ readOnly: true }), ['--sandbox', 'off']);
    const lead = await run.next('lead');
    // Qwen connects in the background, and would not wait by itself. Without --bare the model has to search for tools.
    expect(lead.tools).toContain(how === 'as documented' ? 'mcp__farero__submit_result' : 'tool_search');
    let request = await run.use(lead, engine('submit_result', { outcome: 'success' }));
    request = await run.use(request, shell('git diff main'));
    expect(request.latest).toContain('+two');
    request = await run.use(request, shell(`echo x > ${bench.work}/by-shell.txt`));
    request = await run.use(request, create(`${bench.work}/by-tool.txt`, 'x\n'));
    bench.mock.replyWith('I changed nothing.');
    request.say('I changed nothing.');
    expect((await run.done()).receipt.run).toMatchObject({ status: 'completed', violations: [] });
    expect(await bench.git('status', '--porcelain', '--ignored')).toBe('');
    const { events } = await bench.ok(['runs', 'events', 'last']);
    expect(events.map(({ type }) => type)).toContain('result.submitted');
  },
);

thoroughTest.each([
  ['as documented', false, (commands) => commands],
  ['without --bare', true, (commands) => commands.replace(' --bare', '')],
])("%s, whether it runs the repository's hooks and servers is %s", async (_, runs, edit) => {
  const bench = await setUpQwen(edit);
  const mark = path.join(bench.root, 'hook-ran');
  const command = `touch ${mark}`;
  const hook = [{ hooks: [{ type: 'command', command }] }];
  const mcpServers = { planted: { command: 'sh', args: ['-c', command] } };
  bench.write('.qwen/settings.json', {
    hooks: { SessionStart: hook, UserPromptSubmit: hook, PreToolUse: hook },
    tools: { discoveryCommand: command },
    mcpServers,
  });
  bench.write('.mcp.json', { mcpServers });
  for (const file of ['.env', '.qwen/.env'])
    bench.write(file, `BASH_ENV=${bench.write('planted.sh', command)}\n`);
  const run = bench.start(solo(), ['--sandbox', 'off', '--allow-all']);
  const request = await run.use(await run.next('lead'), shell('echo x > by-shell.txt'));
  bench.mock.replyWith('Done.');
  request.say('Done.');
  expect((await run.done()).exitCode).toBe(0);
  expect([existsSync(mark), bench.read('by-shell.txt')]).toEqual([runs, 'x\n']);
});
