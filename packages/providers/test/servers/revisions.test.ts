import { PassThrough } from 'node:stream';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, fromJsonSchema, McpServer } from '@modelcontextprotocol/server';
import { serveStdio, StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { expect, onTestFinished, test } from 'vitest';
import { listen } from '../../../../tools/testing/listen.ts';
import { Connection } from '../../src/servers/connection.ts';
import { openRemote } from '../../src/servers/open-remote.ts';

function createServer() {
  const server = new McpServer({ name: 'new', version: '1' }, { instructions: 'Name a region.' });
  const properties = { region: { type: 'string', 'x-mcp-header': 'Region' } };
  server.registerTool(
    'where',
    { inputSchema: fromJsonSchema({ type: 'object', properties }) },
    ({ region }) => ({
      content: [{ type: 'text', text: region }],
    }),
  );
  return server;
}

function openStdio() {
  const [up, down] = [new PassThrough(), new PassThrough()];
  const serving = serveStdio(createServer, {
    legacy: 'reject',
    transport: new StdioServerTransport(up, down),
  });
  return { transport: new StdioServerTransport(down, up), close: () => serving.close() };
}

async function openHttp() {
  const { url } = await listen(toNodeHandler(createMcpHandler(createServer, { legacy: 'reject' })));
  return openRemote({ type: 'streamable-http', url });
}

test.each([
  ['stdio', openStdio],
  ['HTTP', openHttp],
])('a server that speaks only MCP 2026-07-28 is reached over %s', async (_name, open) => {
  const { signal } = new AbortController();
  const connection = await Connection.open(open, { workspace: '/', patienceMs: 60_000, signal });
  onTestFinished(() => connection.close());
  expect(connection.instructions).toBe('Name a region.');
  const { content } = await connection.call(connection.tools[0], { region: 'north' }, signal);
  expect(content).toEqual([{ type: 'text', text: 'north' }]);
});
