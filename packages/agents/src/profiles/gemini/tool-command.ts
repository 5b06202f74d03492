// Usage: tool-command [TOOL]
// Lists the engine's tools as Gemini's function declarations, or calls one with the JSON on standard input.
import { json } from 'node:stream/consumers';
import { messageOf } from '@farero/base';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { TOKEN_VARIABLE, URL_VARIABLE } from '../../bridge/variables.ts';

/** The longest that a timer can wait. The engine keeps the time limits. */
const NO_TIMEOUT_MS = 2 ** 31 - 1;

const { [URL_VARIABLE]: url = '', [TOKEN_VARIABLE]: token = '' } = process.env;
const [tool] = process.argv.slice(2);
const engine = new Client({ name: 'farero-tool-command', version: '1' });
process.exitCode = 1;
main()
  .catch((error: unknown) => console.error(`The call to farero failed: ${messageOf(error)}`))
  .finally(() => void engine.close());

async function main(): Promise<void> {
  const requestInit = { headers: { Authorization: `Bearer ${token}` } };
  await engine.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit }));
  await (tool === undefined ? list() : call(tool));
}

async function list(): Promise<void> {
  const { tools } = await engine.listTools();
  const declarations = tools.map(({ name, description, inputSchema }) => ({
    name,
    description,
    parametersJsonSchema: inputSchema,
  }));
  console.log(JSON.stringify(declarations));
  process.exitCode = 0;
}

async function call(name: string): Promise<void> {
  const request = { name, arguments: (await json(process.stdin)) as Record<string, unknown> };
  const result = (await engine.callTool(request, undefined, { timeout: NO_TIMEOUT_MS })) as CallToolResult;
  console.log(result.content.flatMap((part) => (part.type === 'text' ? part.text : [])).join('\n'));
  if (!result.isError) process.exitCode = 0;
}
