import type { McpServer, McpServerHttp } from '@agentclientprotocol/sdk/unstable';
import type { Client } from '@modelcontextprotocol/client';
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
    const { tools } = await client.listTools({}, { signal });
    return tools.some(({ name }) => name === tool);
  }

  async call(tool: string, args: Record<string, unknown>, signal: AbortSignal): Promise<unknown> {
    const client = await this.#connect();
    const result = await client.callTool({ name: tool, arguments: args }, { signal, timeout: TIMEOUT_MS });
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
