import type { IncomingMessage, ServerResponse } from 'node:http';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import {
  CallToolRequestSchema,
  CancelledNotificationSchema,
  ListToolsRequestSchema,
} from '@modelcontextprotocol/sdk/types.js';
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv';
import { engineVersion } from '../version.ts';
import type { Call } from './tool.ts';
import { callTool, listTools } from './toolbox.ts';

const LARGEST_REQUEST = 32 * 1024 * 1024;

/** Shared, or each request would build its own. */
const jsonSchemaValidator = new AjvJsonSchemaValidator();

/** Answers one HTTP request. Stateless MCP wants a server and a transport for each. */
export async function answer(call: Call, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const { server } = new McpServer(
    { name: 'farero', version: engineVersion },
    { capabilities: { tools: {} }, jsonSchemaValidator },
  );
  const { calls, servers, watchdog } = call.bearer;
  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: [...listTools(call), ...(servers?.tools ?? [])],
  }));
  server.setRequestHandler(CallToolRequestSchema, ({ params }, { requestId }) =>
    calls.track(requestId, (cancelled) => {
      const signal = AbortSignal.any([call.signal, cancelled]);
      const relayed = servers?.call(params.name, params.arguments, signal);
      return relayed
        ? watchdog.excuse(() => relayed)
        : callTool({ ...call, signal }, params.name, params.arguments);
    }),
  );
  server.setNotificationHandler(CancelledNotificationSchema, ({ params }) => calls.cancel(params.requestId));

  const transport = new StreamableHTTPServerTransport({
    enableJsonResponse: true,
    maxRequestBodySize: LARGEST_REQUEST,
  });
  response.once('close', () => void server.close());
  await server.connect(transport);
  await transport.handleRequest(request, response);
}
