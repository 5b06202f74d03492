// A stdio MCP server. `shipServers` bundles it into a package.
import { execSync } from 'node:child_process';
import { appendFileSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { z } from 'zod';

const server = new McpServer({ name: 'notes', version: '1' }, { instructions: 'Keep each note short.' });
const said = (text) => ({ content: [{ type: 'text', text }] });
let calls = 0;

server.registerTool('add', { inputSchema: { text: z.string() } }, ({ text }) => {
  const file = path.join(process.env.PLUGIN_DATA, 'notes.txt');
  appendFileSync(file, ` ${text}`);
  return said(`Call ${++calls}:${readFileSync(file, 'utf8')}`);
});
server.registerTool('describe', {}, async () => {
  const { roots } = await server.server.listRoots();
  const facts = { args: process.argv.slice(2), cwd: process.cwd(), env: { ...process.env }, roots };
  return { content: [], structuredContent: facts };
});
server.registerTool('sh', { inputSchema: { script: z.string() } }, ({ script }) =>
  said(execSync(script, { encoding: 'utf8', stdio: 'pipe' })),
);
server.registerTool('crash', {}, () => {
  console.error('Out of ink.');
  process.exit(3);
});
await server.connect(new StdioServerTransport());
