// A root that reports and confirms as many findings as its argument says. Its report is the time for each, by tenth.
import { Readable, Writable } from 'node:stream';
import { agent, ndJsonStream, PROTOCOL_VERSION } from '@agentclientprotocol/sdk';
import { connectTools } from './tool-client.mjs';

const LAPS = 10;
const perLap = Number(process.argv[2]) / LAPS;

/** @type {import('./tool-client.mjs').Tools | undefined} */
let tools;

agent({ name: 'finding' })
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
    const laps = [];
    for (let lap = 0; lap < LAPS; lap++) {
      const began = performance.now();
      for (let count = 1; count <= perLap; count++) await find(lap * perLap + count);
      laps.push((performance.now() - began) / perLap);
    }
    await client.notify('session/update', {
      sessionId,
      update: { sessionUpdate: 'agent_message_chunk', content: { type: 'text', text: JSON.stringify(laps) } },
    });
    return { stopReason: 'end_turn' };
  })
  .connect(
    ndJsonStream(
      Writable.toWeb(process.stdout),
      /** @type {ReadableStream<Uint8Array>} */ (Readable.toWeb(process.stdin)),
    ),
  );

/** @param {number} line */
async function find(line) {
  const words = { title: `Line ${line} is wrong`, detail: 'The call ignores its result. '.repeat(10) };
  const reported = await tools?.call('report_finding', { file: 'app.js', line, severity: 'low', ...words });
  await tools?.call('settle_finding', { finding: reported?.finding, verdict: 'confirmed' });
}
