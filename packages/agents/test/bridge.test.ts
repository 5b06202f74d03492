import { spawnSync } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { probeSandbox } from '@farero/sandbox';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { build } from 'rolldown';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import * as z from 'zod';
import { agentWith, inspect, optionsFor, sandboxFor } from './harness.ts';

const TOKEN = 'dummy-token';
const here = (file) => fileURLToPath(new URL(file, import.meta.url));
const bundle = mkdtempSync(path.join(tmpdir(), 'farero-bridge-'));
const bridge = path.join(bundle, 'tool-bridge.js');

// The engine finds the bridge beside its own bundle, so the two are bundled together as in a release.
beforeAll(async () => {
  writeFileSync(path.join(bundle, 'package.json'), '{ "type": "module" }');
  await build({
    input: {
      engine: here('../src/open-conversation.ts'),
      'tool-bridge': here('../src/bridge/main.ts'),
    },
    platform: 'node',
    external: ['@napi-rs/keyring'],
    output: { dir: bundle, format: 'esm' },
  });
});
afterAll(() => rmSync(bundle, { recursive: true }));

async function serveTools(enableJsonResponse = false) {
  const events = new EventEmitter();
  const server = createServer(async (request, response) => {
    if (request.headers.authorization !== `Bearer ${TOKEN}`)
      return response.writeHead(401).end('Unknown token');
    if (request.method !== 'POST') return response.writeHead(405).end();
    const mcp = new McpServer({ name: 'farero', version: '1' });
    mcp.registerTool('echo', { inputSchema: { text: z.string() } }, ({ text }) => ({
      content: [{ type: 'text', text }],
    }));
    mcp.registerTool('wait', {}, async () => {
      const released = once(events, 'release');
      events.emit('waiting');
      await released;
      return { content: [] };
    });
    const transport = new StreamableHTTPServerTransport({
      sessionIdGenerator: undefined,
      enableJsonResponse,
    });
    await mcp.connect(transport);
    await transport.handleRequest(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const stop = () => server.close().closeAllConnections();
  onTestFinished(stop);
  return { url: `http://127.0.0.1:${server.address().port}/mcp`, events, stop };
}

async function connect(url, token = TOKEN) {
  const client = new Client({ name: 'test', version: '1' });
  onTestFinished(() => client.close());
  const env = { FARERO_TOOLS_URL: url, FARERO_TOOLS_TOKEN: token };
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [bridge], env }));
  return client;
}

test.each([true, false])('carries calls, also while another waits (JSON responses: %s)', async (json) => {
  const { url, events } = await serveTools(json);
  const client = await connect(url);
  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(['echo', 'wait']);
  const waiting = client.callTool({ name: 'wait' });
  await once(events, 'waiting');
  const text = '🦉\n'.repeat(200_000);
  expect((await client.callTool({ name: 'echo', arguments: { text } })).content[0].text === text).toBe(true);
  events.emit('release');
  expect(await waiting).toEqual({ content: [] });
});

test('a wrong token and a stopped engine are errors, not silence', async () => {
  const { url, stop } = await serveTools();
  await expect(connect(url, 'wrong')).rejects.toThrow('Unknown token');
  const client = await connect(url);
  stop();
  await expect(client.listTools()).rejects.toThrow('The call to farero failed');
});

test('exits when its input ends, and says what it needs', async () => {
  const run = (env) => spawnSync(process.execPath, [bridge], { env, input: '', encoding: 'utf8' });
  expect(run({ FARERO_TOOLS_URL: (await serveTools()).url, FARERO_TOOLS_TOKEN: TOKEN }).status).toBe(0);
  expect(run({})).toMatchObject({ status: 2, stderr: expect.stringContaining('FARERO_TOOLS_URL') });
});

test('the token is in no command line', async () => {
  const [server] = (await inspect(agentWith())).paramsOf('session/new')[0].mcpServers;
  expect(server.args).toEqual([expect.stringMatching(/tool-bridge\.js$/)]);
  expect(server.env).toContainEqual({ name: 'FARERO_TOOLS_TOKEN', value: TOKEN });
});

test.for([false, true])(
  'an agent without HTTP reaches the tools (confined: %s)',
  async (confined, { skip }) => {
    skip(confined && !(await probeSandbox()).available);
    const { openConversation } = await import(path.join(bundle, 'engine.js'));
    const agent = agentWith();
    agent.provider.command = [process.execPath, here('./fixtures/sdk-agent.mjs')];
    const tools = { url: (await serveTools()).url, token: TOKEN };
    const sandbox = confined ? sandboxFor(agent) : undefined;
    const onConfined = vi.fn();
    const conversation = await openConversation(optionsFor(agent, { tools, sandbox, onConfined }));
    onTestFinished(() => conversation.close());
    expect(await conversation.prompt('Hello.')).toMatchObject({ message: 'Hello.' });
    expect(onConfined).toHaveBeenCalledTimes(confined ? 1 : 0);
  },
);
