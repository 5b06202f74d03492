import { Readable, Writable } from 'node:stream';
import { agent, ndJsonStream, PROTOCOL_VERSION } from '@agentclientprotocol/sdk';
import { connectTools } from './tool-client.mjs';

/**
 * Serves one ACP session on stdin and stdout.
 * @param {string} name
 * @param {(tools: import('./tool-client.mjs').Tools | undefined) => Promise<string>} takeTurn Gives the turn's message.
 * @returns {void}
 */
export function serveAgent(name, takeTurn) {
  /** @type {import('./tool-client.mjs').Tools | undefined} */
  let tools;
  agent({ name })
    .onRequest('initialize', () => ({
      protocolVersion: PROTOCOL_VERSION,
      agentCapabilities: { mcpCapabilities: { http: true } },
    }))
    .onRequest('session/new', async ({ params: { mcpServers } }) => {
      const [server] = mcpServers;
      if (server && 'url' in server) tools = await connectTools(server);
      return { sessionId: 'only' };
    })
    .onRequest('session/prompt', async ({ params: { sessionId }, client }) => {
      const text = await takeTurn(tools);
      await client.notify('session/update', {
        sessionId,
        update: { sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } },
      });
      return { stopReason: 'end_turn' };
    })
    .connect(
      ndJsonStream(
        Writable.toWeb(process.stdout),
        /** @type {ReadableStream<Uint8Array>} */ (Readable.toWeb(process.stdin)),
      ),
    );
}
