import type { IncomingMessage, ServerResponse } from 'node:http';
import { engineVersion } from '@farero/base';
import { withProgress } from '@farero/providers';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import {
  CallToolRequestSchema,
  CancelledNotificationSchema,
  ErrorCode,
  ListToolsRequestSchema,
} from '@modelcontextprotocol/sdk/types.js';
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv';
import { readRequest } from './read-request.ts';
import { callTool, listTools } from './run-tools.ts';
import type { Call } from './tool.ts';

/** Without this, the server of each request would build a validator of its own. */
const jsonSchemaValidator = new AjvJsonSchemaValidator();

/** Answers one HTTP request. Stateless MCP needs a new server and transport for each. */
export async function answer(call: Call, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const read = await readRequest(request);
  if ('refusal' in read) {
    const error = { code: ErrorCode.ParseError, message: read.refusal };
    response.writeHead(read.status, { 'content-type': 'application/json' });
    return void response.end(JSON.stringify({ jsonrpc: '2.0', id: null, error }));
  }
  const { server } = new McpServer(
    { name: 'farero', version: engineVersion },
    { capabilities: { tools: {} }, jsonSchemaValidator },
  );
  const { calls, servers, watchdog } = call.caller;
  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: [...listTools(call), ...(servers?.tools ?? [])],
  }));
  server.setRequestHandler(CallToolRequestSchema, ({ params }, { requestId, sendNotification }) =>
    calls.track(requestId, (cancelled) => {
      const signal = AbortSignal.any([call.signal, cancelled]);
      const relayed = servers?.call(params.name, params.arguments, signal);
      return relayed
        ? watchdog.suspendDuring(() => withProgress(relayed, params._meta?.progressToken, sendNotification))
        : callTool({ ...call, signal }, params.name, params.arguments);
    }),
  );
  server.setNotificationHandler(CancelledNotificationSchema, ({ params }) => calls.cancel(params.requestId));

  // The engine's own tools answer within a minute. A relayed one may not, so its answer is a stream that begins at once.
  const called = CallToolRequestSchema.safeParse(read.body).data?.params.name;
  const isRelayed = servers?.tools.some(({ name }) => name === called) ?? false;
  const transport = new StreamableHTTPServerTransport({ enableJsonResponse: !isRelayed });
  response.once('close', () => void server.close());
  await server.connect(transport);
  await transport.handleRequest(request, response, read.body);
}
