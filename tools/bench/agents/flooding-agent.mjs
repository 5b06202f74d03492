// Usage: flooding-agent.mjs FLOOD MEGABYTES. Streams that much in its turn, as fast as it is read, and then reports.
import { once } from 'node:events';
import { createInterface } from 'node:readline';

const [flood = '', megabytes] = process.argv.slice(2);
const text = 'x'.repeat(4000);

/** @param {object} message */
const line = (message) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`;
/** @param {object} update */
const notice = (update) => line({ method: 'session/update', params: { sessionId: 'only', update } });
/** @param {string} sessionUpdate @param {string} text */
const chunk = (sessionUpdate, text) => notice({ sessionUpdate, content: { type: 'text', text } });
/** @param {object} fields */
const call = (fields) => notice({ sessionUpdate: 'tool_call', toolCallId: 'c', title: 'cat', ...fields });

/** Each gives the nth piece to send. @type {Record<string, (number: number) => string>} */
const FLOODS = {
  messages: () => chunk('agent_message_chunk', text),
  thoughts: () => chunk('agent_thought_chunk', text),
  line: () => text,
  stderr: () => `${text}\n`,
  output: () => call({ sessionUpdate: 'tool_call_update', rawOutput: text.repeat(16) }),
  calls: () => call({ status: 'completed', rawOutput: text }),
  paths: (number) => call({ toolCallId: `c${number}`, locations: [{ path: text.repeat(16) }] }),
  requests: (number) => line({ id: `${number}${text}`, method: 'unknown' }),
};

async function stream() {
  const pieceOf = FLOODS[flood];
  if (pieceOf === undefined) throw new Error(`No flood is named ${flood}.`);
  const output = flood === 'stderr' ? process.stderr : process.stdout;
  for (let [number, sent] = [0, 0]; sent < Number(megabytes) * 1e6; number++) {
    const piece = pieceOf(number);
    sent += piece.length;
    if (!output.write(piece)) await once(output, 'drain');
  }
}

for await (const request of createInterface({ input: process.stdin })) {
  const { id, method } = /** @type {{ id: number, method: string }} */ (JSON.parse(request));
  if (method === 'initialize') process.stdout.write(line({ id, result: { protocolVersion: 1 } }));
  if (method === 'session/new') process.stdout.write(line({ id, result: { sessionId: 'only' } }));
  if (method !== 'session/prompt') continue;
  process.stdin.pause();
  await stream();
  process.stdout.write(
    chunk('agent_message_chunk', 'Done.') + line({ id, result: { stopReason: 'end_turn' } }),
  );
}
