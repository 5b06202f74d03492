import { spawnSync } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { UserEnvironment } from '@farero/sandbox';
import { expect, onTestFinished } from 'vitest';
import { emptyFolder } from '../../../tools/testing/empty-folder.ts';
import { AgentError, openConversation } from '../src/index.ts';

const fixture = new URL('./fixtures/agent.mjs', import.meta.url);

/**
 * Launch options for an agent process that differs from the fixture by `handlers`. These are arrow functions
 * that run in that process, so they see none of the test's variables: pass those as `data`.
 */
export function agentWith(handlers = {}, data = {}) {
  const root = emptyFolder();
  const [cwd, home, program] = ['work', 'home', 'program'].map((name) => path.join(root, name));
  for (const folder of [cwd, home, program]) mkdirSync(folder);
  const main = path.join(program, 'main.mjs');
  const source = Object.entries(handlers).map(([name, handler]) => `${name}: ${handler}`);
  writeFileSync(
    main,
    `${readFileSync(fixture, 'utf8')}
    try { fs.writeFileSync('pid', String(process.pid)); } catch {}
    serve({ ${source.join(',')} }, ${JSON.stringify(data)});`,
  );
  return {
    provider: { name: 'fixture', command: [process.execPath, main], env: { HOME: home } },
    cwd,
    stateDir: path.join(root, 'state'),
    scratchDir: path.join(root, 'scratch'),
    signal: new AbortController().signal,
  };
}

/** A sandbox that shows the agent's working folder, read-only, and nothing of the developer's. */
export function sandboxFor({ cwd }, more = {}) {
  const user = new UserEnvironment(cwd, { PATH: process.env.PATH, HOME: emptyFolder() });
  return { user, readable: [cwd], writable: [], hidden: [], network: { hosts: [] }, ...more };
}

export const model = (id, more = {}) => ({
  model: { provider: 'fixture', model: id, maker: 'acme', ...more },
});

export function optionsFor(agent, overrides = {}) {
  return {
    ...agent,
    ...model('large'),
    readOnly: false,
    instructions: '',
    tools: { url: 'http://127.0.0.1:1/mcp', token: 'dummy-token' },
    onActivity: () => {},
    onEntry: () => {},
    onUsage: () => {},
    onPermission: () => false,
    ...overrides,
  };
}

export async function open(agent, overrides = {}) {
  const [entries, usage, events] = [[], [], new EventEmitter()];
  const conversation = await openConversation(
    optionsFor(agent, {
      onActivity: () => events.emit('activity'),
      onEntry: (entry) => entries.push(entry),
      onUsage: (used) => usage.push(used),
      ...overrides,
    }),
  );
  onTestFinished(() => conversation.close());
  return { conversation, entries, usage, nextActivity: () => once(events, 'activity') };
}

/** Opens a conversation and runs one turn. */
export async function runTurn(agent, overrides = {}, text = 'Go.') {
  const opened = await open(agent, overrides);
  return { ...opened, ...(await opened.conversation.prompt(text)) };
}

/** What the fixture's usual answer tells of its requests, settings and environment. */
export async function inspect(agent, overrides = {}, text = 'Go.') {
  const { message, conversation } = await runTurn(agent, overrides, text);
  const seen = JSON.parse(message);
  const paramsOf = (method) =>
    seen.received.filter((sent) => sent.method === method).map(({ params }) => params);
  return { ...seen, paramsOf, conversation };
}

export async function failureOf(pending) {
  const error = await pending.then(
    () => undefined,
    (thrown) => thrown,
  );
  expect(error).toBeInstanceOf(AgentError);
  return error.failure;
}

/** Whether the process whose id is in the named file of the agent's folder still runs. */
export function isRunning(agent, file = 'pid') {
  const pid = readFileSync(path.join(agent.cwd, file), 'utf8');
  // Where nothing reaps orphans, a dead one still takes a signal. `ps` tells them apart.
  return /^[^Z\s]/.test(spawnSync('ps', ['-o', 'stat=', '-p', pid], { encoding: 'utf8' }).stdout.trim());
}
