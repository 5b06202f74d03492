import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { runTranscripts } from '@farero/history';
import { NO_USAGE } from '@farero/workflows';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { expect, test } from 'vitest';
import { MINUTE, models, PAIR, RUN, startRun } from '../support/test-run.ts';

const ofType = (run, type) => run.events.filter((event) => event.type === type);

test('an agent fails after a whole idle timeout of silence, and each message starts that anew', async () => {
  const run = await startRun({ limits: { idleTimeoutMs: MINUTE } });
  const turn = await run.agents.turnOf('lead');
  run.clock.advance(MINUTE - 1);
  turn.options.onActivity();
  run.clock.advance(MINUTE - 1);
  expect(ofType(run, 'attempt.failed')).toEqual([]);
  run.clock.advance(1);
  expect(ofType(run, 'attempt.failed')).toMatchObject([{ failure: { kind: 'idle' } }]);
});

test('an agent that waits for a person’s permission is not idle', async () => {
  let grant;
  const permit = () => new Promise((resolve) => (grant = resolve));
  const run = await startRun({ limits: { idleTimeoutMs: MINUTE }, permit });
  const turn = await run.agents.turnOf('lead');
  const decision = turn.options.onPermission({ title: 'make', kind: 'execute', paths: [] }, 'call-1');
  run.clock.advance(10 * MINUTE);
  grant(true);
  expect(await decision).toBe(true);
  expect(ofType(run, 'attempt.failed')).toEqual([]);
});

test('without a sandbox, a writer may edit its own files unasked, but not git’s or those outside', async () => {
  const run = await startRun({ unattended: true });
  const { options } = await run.agents.turnOf('lead');
  const mayEdit = (file) =>
    options.onPermission({ title: 'edit', kind: 'edit', paths: [path.resolve(options.cwd, file)] }, file);
  expect(await Promise.all(['app.json', '.git/config', '../outside'].map(mayEdit))).toEqual([
    true,
    false,
    false,
  ]);
});

test('an edit that names something unreadable beside a file of its own is not granted unasked', async () => {
  const run = await startRun({ unattended: true });
  const { options } = await run.agents.turnOf('lead');
  const paths = [path.join(options.cwd, 'app.json')];
  expect(await options.onPermission({ title: 'edit', kind: 'edit', paths, mayLackPaths: true }, 'a')).toBe(
    false,
  );
});

test.each([
  [
    'never connects to the tools is named as the cause',
    false,
    [expect.stringMatching(/team\/lead cannot delegate.*fake.*mcpServers/)],
  ],
  ['has the tools and does not use them is not', true, []],
])('a root whose agent %s', async (_, connects, expected) => {
  const warnings = [];
  const run = await startRun({ roles: PAIR, onWarning: (text) => warnings.push(text) });
  for (let round = 0; round < 4; round++) {
    const turn = await run.agents.turnOf('lead');
    if (connects) await turn.call('list_roles');
    turn.end('No findings.');
  }
  expect(await run.stopped).toMatchObject({ status: 'failed', reason: { code: 'incomplete' } });
  expect(warnings.filter((text) => text.includes('tools'))).toEqual(expected);
});

test('an agent that is still connecting to the tools is prompted once it has listed them', async () => {
  const steps = [];
  const openConversation = async ({ tools }) => {
    const client = new Client({ name: 'test', version: '0' });
    const requestInit = { headers: { authorization: `Bearer ${tools.token}` } };
    await client.connect(new StreamableHTTPClientTransport(new URL(tools.url), { requestInit }));
    void client.listTools().then(() => steps.push('listed'));
    const prompt = async () => steps.push('prompted') && { message: 'The report.', unfinished: false };
    return { session: 's', resumed: false, confirmedModel: null, prompt, close: () => client.close() };
  };
  await (
    await startRun({ openConversation })
  ).stopped;
  expect(steps).toEqual(['listed', 'prompted']);
});

test('a task falls back to its next model, whose agent is told the steps so far', async () => {
  const run = await startRun({ roles: { lead: { instructions: 'Lead.', models: models('m1', 'm2') } } });
  const first = await run.agents.turnOf('lead');
  first.options.onEntry({ type: 'message', text: 'Half is done.' });
  first.fail({ kind: 'auth', message: 'Log in.' });

  const second = await run.agents.turnOf('lead');
  expect([second.options.model.model, second.options.resume]).toEqual(['m2', undefined]);
  expect(second.prompt).toContain('Half is done.');
});

test('usage is recorded in batches, but at once when it reaches a limit', async () => {
  const run = await startRun({ limits: { maxTokens: 100 } });
  const { onUsage } = (await run.agents.turnOf('lead')).options;
  const spend = (inputTokens) => onUsage({ ...NO_USAGE, inputTokens });
  spend(10);
  spend(20);
  run.clock.advance(0);
  expect(ofType(run, 'usage.recorded')).toEqual([]);
  run.clock.advance(1000);
  await run.event('usage.recorded');
  expect(ofType(run, 'usage.recorded')).toMatchObject([{ usage: { inputTokens: 30 } }]);

  spend(70);
  run.clock.advance(0);
  expect(await run.stopped).toMatchObject({ status: 'paused', reason: { limit: 'maxTokens' } });
});

test('a secret that the launch finds is masked in the transcript and the report', async () => {
  const run = await startRun();
  const turn = await run.agents.turnOf('lead');
  turn.options.onSecret('DUMMY_KEY', 'dummy-key-0123456789');
  turn.options.onEntry({ type: 'message', text: 'I saw dummy-key-0123456789.' });
  turn.end('It is dummy-key-0123456789.');
  const stored = JSON.stringify([await run.stopped, runTranscripts(run.engine, RUN)]);
  expect(stored).toMatch(/It is .*I saw /);
  expect(stored).not.toContain('dummy-key-0123456789');
});

test('without a sandbox, a read-only role works in a copy, and a write there is recorded', async () => {
  const run = await startRun({ roles: PAIR });
  const lead = await run.agents.turnOf('lead');
  await lead.call('delegate_task', { role: 'reviewer', prompt: 'Look.' });
  const member = await run.agents.turnOf('reviewer');
  expect(member.options.cwd).not.toBe(run.engine.cwd);
  writeFileSync(path.join(member.options.cwd, 'app.json'), 'two');
  member.end('Changed it.');
  expect(await run.event('violation.recorded')).toMatchObject({
    task: 't2',
    where: 'clone',
    files: ['app.json'],
  });
});
