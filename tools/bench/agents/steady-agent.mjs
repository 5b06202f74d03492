// An agent on the ACP SDK whose every turn takes 2 s. Given the engine's tools, a lead delegates with them.
import { Readable, Writable } from 'node:stream';
import { setTimeout } from 'node:timers/promises';
import { agent, ndJsonStream, PROTOCOL_VERSION } from '@agentclientprotocol/sdk';
import { connectTools } from './tool-client.mjs';

const TURN_MS = 2000;
const members = process.argv.slice(2);

/** @type {import('./tool-client.mjs').Tools | undefined} */
let tools;
let turns = 0;

agent({ name: 'steady' })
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
    const text = `Turn ${++turns} is done.`;
    const leadsWith = tools?.names.includes('delegate_task') ? tools : undefined;
    // The first report wakes a lead, which needs them all.
    if (leadsWith && turns > 1) await awaitReports(leadsWith);
    await setTimeout(TURN_MS);
    if (leadsWith && turns === 1) await delegate(leadsWith);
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

/** @param {import('./tool-client.mjs').Tools} tools */
async function delegate({ call }) {
  await Promise.all(members.map((role) => call('delegate_task', { role, prompt: 'Do your part.' })));
}

/** @param {import('./tool-client.mjs').Tools} tools */
async function awaitReports({ call }) {
  while ((await call('list_delegations', { wait: true })).open !== 0);
}
