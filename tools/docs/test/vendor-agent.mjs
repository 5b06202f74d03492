// Stands in for a vendor's agent. It offers the models in its arguments, and answers each prompt with one line.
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

const methods = {
  initialize: () => ({ protocolVersion: 1, agentCapabilities: {} }),
  'session/new': () => ({ sessionId: 'only', configOptions: configOptions() }),
  'session/set_config_option': ({ configId, value }) => {
    current[configId] = value;
    return { configOptions: configOptions() };
  },
  'session/prompt': ({ sessionId }) => {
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
  if (id !== undefined) send({ id, result: methods[method](params) });
}
