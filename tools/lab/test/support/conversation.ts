import path from 'node:path';
import { onTestFinished } from 'vitest';
import { serveTools } from '../../../../packages/agents/test/builtin/support/engine.ts';
import { KNOWN_AGENTS, openConversation } from '../../../../packages/agents/src/index.ts';
import { root } from '../../../paths.mjs';

/** Gemini's profile looks for this program beside itself, which is right only once it is built. */
const BUILT_TOOL_COMMAND = `GEMINI_CLI_FARERO_PROGRAM=${path.join(root, 'dist/tool-command.js')}`;

/**
 * A conversation with a real agent on `bench`, with no run around it, so that one process can take many turns. `turn`
 * gives the reply, or the `{ failure, confirmedModel }` that the turn failed with.
 */
export async function converse(bench, agent, { env, ...options } = {}) {
  const { providers } = JSON.parse(bench.read(path.join(bench.home, 'settings.json')));
  const { server } = await serveTools({ submit_result: () => ({}) });
  const entries = [];
  const conversation = await openConversation({
    provider: {
      name: agent.name,
      profile: agent.name,
      command: ['env', BUILT_TOOL_COMMAND, ...KNOWN_AGENTS[agent.name].command],
      env: { ...bench.env, ...providers[agent.name].env, ...env },
    },
    cwd: bench.work,
    stateDir: path.join(bench.root, 'state'),
    scratchDir: path.join(bench.root, 'scratch'),
    signal: new AbortController().signal,
    model: { provider: agent.name, model: agent.models[0].choice.model, maker: 'any' },
    readOnly: false,
    instructions: 'You are the role team/lead.',
    tools: { url: server.url, token: 'test-token' },
    onActivity: () => {},
    onEntry: (entry) => entries.push(entry),
    onUsage: () => {},
    onPermission: () => true,
    ...options,
  });
  onTestFinished(() => conversation.close());
  const turn = (text = 'Review the change.') =>
    conversation.prompt(text).catch((error) => {
      if (error.failure === undefined) throw error;
      return { failure: error.failure, confirmedModel: error.confirmedModel };
    });
  return { turn, entries, close: () => conversation.close() };
}
