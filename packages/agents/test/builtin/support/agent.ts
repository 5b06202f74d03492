import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { Readable, Writable } from 'node:stream';
import { fileURLToPath } from 'node:url';
import { client, ndJsonStream } from '@agentclientprotocol/sdk/unstable';
import { onTestFinished } from 'vitest';
import { emptyFolder } from '../../../../../tools/testing/empty-folder.ts';

/** Starts a built agent and opens a session with it, or loads the session `resume`. */
export async function startAgent(name, options = {}) {
  const { cwd = emptyFolder(), stateDir = emptyFolder(), env, model, engine, resume, permit } = options;
  const program = fileURLToPath(new URL(`../../../../../dist/${name}-agent.js`, import.meta.url));
  const [command, ...args] = [...(options.wrapper ?? []), process.execPath, program];
  const child = spawn(command, args, {
    cwd,
    env: { PATH: process.env.PATH, HOME: stateDir, TMPDIR: stateDir, FARERO_STATE_DIR: stateDir, ...env },
  });
  const exited = once(child, 'close');
  const kill = () => (child.kill('SIGKILL'), exited);
  onTestFinished(kill);
  let stderr = '';
  child.stderr.on('data', (chunk) => (stderr += chunk));

  const updates = [];
  const { agent } = client()
    .onNotification('session/update', ({ params }) => void updates.push(params.update))
    .onRequest('session/request_permission', ({ params }) => {
      const kind = permit(params.toolCall) ? 'allow_once' : 'reject_once';
      const { optionId } = params.options.find((option) => option.kind === kind);
      return { outcome: { outcome: 'selected', optionId } };
    })
    .connect(ndJsonStream(Writable.toWeb(child.stdin), Readable.toWeb(child.stdout)));

  const greeting = await agent.request('initialize', { protocolVersion: 1 });
  const setup = { cwd, mcpServers: engine ? [engine.server] : [] };
  const session = resume
    ? { sessionId: resume, ...(await agent.request('session/load', { ...setup, sessionId: resume })) }
    : await agent.request('session/new', setup);
  const { sessionId } = session;
  const set = (configId, value) => agent.request('session/set_config_option', { sessionId, configId, value });
  if (model) await set('model', model);

  const prompt = async (text = 'Go.') => {
    const start = updates.length;
    const response = await agent.request('session/prompt', { sessionId, prompt: [{ type: 'text', text }] });
    const said = updates.slice(start).filter(({ sessionUpdate }) => sessionUpdate === 'agent_message_chunk');
    const messages = said.map(({ content }) => content.text);
    return { ...response, messages, report: messages.at(-1) };
  };
  const cancel = () => agent.notify('session/cancel', { sessionId });
  return { ...session, greeting, updates, child, exited, set, prompt, cancel, kill, stderr: () => stderr };
}

export async function offlineReport(model, place, options) {
  return (await offlineReports([model], place, options))[0];
}

/** The report of each model in turn, from one process. */
export async function offlineReports(models, { cwd, base }, options = {}) {
  const env = { ...(base && { FARERO_BASE: base }), ...options.env };
  const agent = await startAgent('offline', { ...options, cwd, env });
  const reports = [];
  for (const model of models) {
    await agent.set('model', model);
    reports.push((await agent.prompt()).report);
  }
  return reports;
}

/** The `path:line` of each finding in a report. */
export function placesIn(report) {
  return Array.from(report.matchAll(/^- `(.+:\d+)`/gm), ([, place]) => place);
}
