// Stands in for a vendor's agent. It offers the models in its arguments, and answers each prompt with one line.
// A lead first delegates to its members. A `debugger` statement in app.js is the one defect that it finds and fixes.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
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
const DEFECT = 'debugger;\n';
const source = existsSync('app.js') ? readFileSync('app.js', 'utf8') : '';
const finding = {
  file: 'app.js',
  line: 1,
  severity: 'medium',
  title: 'A debugger statement was left in',
  detail: 'It stops the program whenever a debugger is attached.',
};
const delegate = (role) => call('delegate_task', { role, prompt: 'Go.' });

/** What each role does in its turns, before it answers. */
const turns = {
  'change-review/lead': [() => delegate('reviewer').then(() => delegate('skeptic'))],
  'change-review/reviewer': [() => source.startsWith(DEFECT) && call('report_finding', finding)],
  'change-build/lead': [() => delegate('builder'), () => delegate('reviewer')],
  'change-build/builder': [() => writeFileSync('app.js', source.replace(DEFECT, ''))],
}[process.env.FARERO_ROLE];

async function call(name, input) {
  const params = { name, arguments: input };
  const response = await fetch(server.url, {
    method: 'POST',
    headers: [
      ...server.headers.map(({ name, value }) => [name, value]),
      ['content-type', 'application/json'],
      ['accept', 'application/json, text/event-stream'],
    ],
    body: JSON.stringify({ jsonrpc: '2.0', id: name, method: 'tools/call', params }),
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
    await turns?.shift()?.();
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
