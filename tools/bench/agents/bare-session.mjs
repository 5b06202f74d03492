import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { Readable, Writable } from 'node:stream';
import { client, ndJsonStream, PROTOCOL_VERSION } from '@agentclientprotocol/sdk';

/**
 * @typedef {object} BareStart
 * @property {string[]} command
 * @property {string} cwd
 * @property {NodeJS.ProcessEnv} [env] The whole environment. Default: this process's.
 * @property {Record<string, unknown>} [sessionMeta] The `_meta` of `session/new`.
 *
 * @typedef {object} BareSession
 * @property {(text: string) => Promise<string>} prompt Gives the turn's message.
 * @property {() => Promise<unknown>} stop
 */

/**
 * Starts an agent with no sandbox and no tools, and sends only `initialize` and `session/new`.
 * @param {BareStart} start
 * @returns {Promise<BareSession>}
 */
export async function openBareSession({ command: [program = '', ...args], cwd, env, sessionMeta }) {
  const child = spawn(program, args, { cwd, env, stdio: ['pipe', 'pipe', 'ignore'] });
  await once(child, 'spawn');
  const exited = once(child, 'exit');
  let message = '';
  const output = /** @type {ReadableStream<Uint8Array>} */ (Readable.toWeb(child.stdout));
  const { agent } = client({ name: 'bare' })
    .onNotification('session/update', ({ params: { update } }) => {
      if (update.sessionUpdate === 'agent_message_chunk' && update.content.type === 'text')
        message += update.content.text;
    })
    .connect(ndJsonStream(Writable.toWeb(child.stdin), output));
  await agent.request('initialize', { protocolVersion: PROTOCOL_VERSION });
  const { sessionId } = await agent.request('session/new', { cwd, mcpServers: [], _meta: sessionMeta });
  return {
    async prompt(text) {
      message = '';
      await agent.request('session/prompt', { sessionId, prompt: [{ type: 'text', text }] });
      return message;
    },
    stop() {
      child.kill();
      return exited;
    },
  };
}
