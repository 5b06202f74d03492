import type { IncomingMessage, ServerResponse } from 'node:http';
import { engineVersion } from '@farero/base';
import { withProgress } from '@farero/providers';
import { NodeStreamableHTTPServerTransport, toNodeHandler, toWebRequest } from '@modelcontextprotocol/node';
import {
  createMcpHandler,
  isLegacyRequest,
  isSpecType,
  McpServer,
  ProtocolErrorCode,
} from '@modelcontextprotocol/server';
import { readRequest } from './read-request.ts';
import { callTool, listTools } from './run-tools.ts';
import type { Call } from './tool.ts';

/** Answers one HTTP request, in the revision of MCP that it uses. Stateless MCP needs a new server for each. */
export async function answer(call: Call, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const read = await readRequest(request);
  if ('refusal' in read) {
    const error = { code: ProtocolErrorCode.ParseError, message: read.refusal };
    response.writeHead(read.status, { 'content-type': 'application/json' });
    return void response.end(JSON.stringify({ jsonrpc: '2.0', id: null, error }));
  }
  const { body } = read;
  // The engine's own tools answer within a minute. A relayed one may not, so its answer is a stream that begins at once.
  const called = isSpecType.CallToolRequest(body) ? body.params.name : undefined;
  const isRelayed = call.caller.servers?.tools.some(({ name }) => name === called) ?? false;
  const server = serverFor(call);

  // Only the headers are needed of the web request, so it gets no copy of the body.
  if (await isLegacyRequest(await toWebRequest(request, null), body)) {
    const transport = new NodeStreamableHTTPServerTransport({ enableJsonResponse: !isRelayed });
    response.once('close', () => void server.close());
    await server.connect(transport);
    return transport.handleRequest(request, response, body);
  }
  const handler = createMcpHandler(() => server, {
    legacy: 'reject',
    responseMode: isRelayed ? 'sse' : 'auto',
  });
  await toNodeHandler(handler)(request, response, body);
}

function serverFor(call: Call): McpServer['server'] {
  const { server } = new McpServer({ name: 'farero', version: engineVersion });
  server.registerCapabilities({ tools: {} });
  const { calls, servers, watchdog } = call.caller;
  server.setRequestHandler('tools/list', () => ({ tools: [...listTools(call), ...(servers?.tools ?? [])] }));
  server.setRequestHandler('tools/call', ({ params }, { mcpReq }) =>
    calls.track(mcpReq.id, async (cancelled) => {
      const signal = AbortSignal.any([call.signal, cancelled]);
      const relayed = servers?.call(params.name, params.arguments, signal);
      if (relayed === undefined) return callTool({ ...call, signal }, params.name, params.arguments);
      const result = await watchdog.suspendDuring(() =>
        withProgress(relayed, params._meta?.progressToken, mcpReq.notify),
      );
      // The package's server may speak another revision than the agent.
      return server.projectCallToolResult(result, undefined);
    }),
  );
  server.setNotificationHandler('notifications/cancelled', ({ params }) => calls.cancel(params.requestId));
  return server;
}
