// Stands in for a vendor's agent. It offers the models in its arguments, and answers each prompt with one line.
// As the lead of change-review, it first delegates to both readers.
import { createInterface } from 'node:readline';

const offered = { model: process.argv.slice(2), thought_level: ['low', 'high'] };
const current = { model: offered.model[0], thought_level: 'low' };
const send = (message) => process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);

const configOptions = () =>
  Object.entries(offered).map(([id, values]) => ({
    id,
    name: id,
    category: id,
    type: 'select',
    currentValue: current[id],
    options: values.map((value) => ({ value, name: value })),
  }));

let server;
const readers = process.env.FARERO_ROLE === 'change-review/lead' ? ['reviewer', 'skeptic'] : [];

async function delegate(role) {
  const params = { name: 'delegate_task', arguments: { role, prompt: 'Review.' } };
  const response = await fetch(server.url, {
    method: 'POST',
    headers: [
      ...server.headers.map(({ name, value }) => [name, value]),
      ['content-type', 'application/json'],
      ['accept', 'application/json, text/event-stream'],
    ],
    body: JSON.stringify({ jsonrpc: '2.0', id: role, method: 'tools/call', params }),
  });
  await response.text();
}

const methods = {
  initialize: () => ({ protocolVersion: 1, agentCapabilities: { mcpCapabilities: { http: true } } }),
  'session/new': ({ mcpServers }) => {
    [server] = mcpServers;
    return { sessionId: 'only', configOptions: configOptions() };
  },
  'session/set_config_option': ({ configId, value }) => {
    current[configId] = value;
    return { configOptions: configOptions() };
  },
  'session/prompt': async ({ sessionId }) => {
    for (const role of readers.splice(0)) await delegate(role);
    const content = { type: 'text', text: `Reviewed on ${current.model}.` };
    send({
      method: 'session/update',
      params: { sessionId, update: { sessionUpdate: 'agent_message_chunk', content } },
    });
    return { stopReason: 'end_turn' };
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id !== undefined) send({ id, result: await methods[method](params) });
}
