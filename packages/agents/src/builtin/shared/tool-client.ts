import type { McpServer, McpServerHttp } from '@agentclientprotocol/sdk/unstable';
import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { SERVER_NAME } from '../../bridge/variables.ts';

// Not the SDK's one minute: a package command may take longer, and the engine keeps its own deadlines.
const TIMEOUT_MS = 24 * 60 * 60 * 1000;

export class ToolError extends Error {}

/** A client of the engine's MCP server. Most tasks never call it, so the MCP SDK loads on first use. */
export class ToolClient {
  readonly #server: McpServerHttp | undefined;
  #client: Promise<Client> | undefined;

  constructor(servers: McpServer[]) {
    this.#server = servers
      .filter((server) => 'type' in server && server.type === 'http')
      .find(({ name }) => name === SERVER_NAME);
  }

  async has(tool: string, signal: AbortSignal): Promise<boolean> {
    if (this.#server === undefined) return false;
    const client = await this.#connect();
    const { tools } = await withRequestSignal(signal, (own) => client.listTools({}, { signal: own }));
    return tools.some(({ name }) => name === tool);
  }

  async call(tool: string, args: Record<string, unknown>, signal: AbortSignal): Promise<unknown> {
    const client = await this.#connect();
    const result = (await withRequestSignal(signal, (own) =>
      client.callTool({ name: tool, arguments: args }, undefined, { signal: own, timeout: TIMEOUT_MS }),
    )) as CallToolResult;
    const text = result.content.flatMap((block) => (block.type === 'text' ? [block.text] : [])).join('\n');
    if (result.isError === true) throw new ToolError(text);
    return result.structuredContent ?? { text };
  }

  async #connect(): Promise<Client> {
    const server = this.#server;
    if (server === undefined) throw new Error('The session has no HTTP MCP server named farero.');
    const headers = Object.fromEntries(server.headers.map(({ name, value }) => [name, value]));
    const { connectToEngine } = await import('../../bridge/client.ts');
    return (this.#client ??= connectToEngine('farero-builtin-agent', server.url, headers));
  }
}

/** The SDK never removes its abort listener, so the turn's own signal would also cancel finished requests. */
async function withRequestSignal<Result>(
  signal: AbortSignal,
  request: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  signal.throwIfAborted();
  const own = new AbortController();
  const abort = (): void => own.abort(signal.reason);
  signal.addEventListener('abort', abort);
  try {
    return await request(own.signal);
  } finally {
    signal.removeEventListener('abort', abort);
  }
}
