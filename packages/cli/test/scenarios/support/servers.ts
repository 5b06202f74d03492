import { fileURLToPath } from 'node:url';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { build } from 'rolldown';
import { listen } from '../../../../../tools/testing/listen.ts';

export const NOTES = { type: 'stdio', command: 'node', args: ['${PLUGIN_ROOT}/notes.mjs'] };

let bundling;

/** Adds notes-server.mjs and an mcp.json to the package in `folder`. */
export async function shipServers({ write }, mcpServers, folder = '../team') {
  const { output } = await (bundling ??= build({
    input: fileURLToPath(new URL('notes-server.mjs', import.meta.url)),
    output: { format: 'esm', codeSplitting: false },
    platform: 'node',
    write: false,
  }));
  write(`${folder}/notes.mjs`, output[0].code);
  write(`${folder}/mcp.json`, {
    $schema: 'https://agent-plugins.org/schemas/1.0.0/mcp.schema.json',
    mcpServers,
  });
}

/** Serves the tool `ping` for one session at /mcp, and by the older transport at /sse. */
export async function serveRemotely() {
  const connect = (transport, text) => {
    const server = new McpServer({ name: 'remote', version: '1' });
    server.registerTool('ping', {}, () => ({ content: [{ type: 'text', text }] }));
    return server.connect(transport);
  };
  const streamable = new StreamableHTTPServerTransport({ sessionIdGenerator: () => 'real-session' });
  await connect(streamable, 'over HTTP');
  let events;
  return listen((request, response) => {
    if (request.url === '/mcp') return streamable.handleRequest(request, response);
    if (request.url !== '/sse') return events.handlePostMessage(request, response);
    return connect((events = new SSEServerTransport('/messages', response)), 'over SSE');
  });
}

/** The text of a tool's result, as a puppet gets it. */
export async function textOf(agent, name, input = {}) {
  const { content } = await (await agent.mcp()).callTool({ name, arguments: input });
  return content[0].text;
}

/** The names of the tools that a puppet gets from packages' servers. */
export async function relayedTo(agent) {
  const { tools } = await (await agent.mcp()).listTools();
  return tools.map(({ name }) => name).filter((name) => name.includes('__'));
}
