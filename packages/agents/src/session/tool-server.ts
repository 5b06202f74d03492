import { fileURLToPath } from 'node:url';
import type { McpServer } from '@agentclientprotocol/sdk/unstable';
import type { Capabilities } from '../acp/schemas.ts';
import { SERVER_NAME, TOKEN_VARIABLE, URL_VARIABLE } from '../bridge/variables.ts';
import type { ToolEndpoint } from '../conversation.ts';

/** The build puts `bridge/main.ts` here, beside the engine's bundle. */
export const toolBridge = fileURLToPath(new URL('./tool-bridge.js', import.meta.url));

/** An agent that cannot speak MCP over HTTP gets the stdio bridge. */
export function toolServer({ url, token }: ToolEndpoint, capabilities: Capabilities): McpServer {
  if (capabilities.mcpCapabilities?.http) {
    const headers = [{ name: 'Authorization', value: `Bearer ${token}` }];
    return { type: 'http', name: SERVER_NAME, url, headers };
  }
  const env = [
    { name: URL_VARIABLE, value: url },
    { name: TOKEN_VARIABLE, value: token },
  ];
  return { name: SERVER_NAME, command: process.execPath, args: [toolBridge], env };
}
