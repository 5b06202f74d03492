import { EventEmitter, once } from 'node:events';
import { createServer } from 'node:http';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import {
  CallToolRequestSchema,
  CancelledNotificationSchema,
  ListToolsRequestSchema,
} from '@modelcontextprotocol/sdk/types.js';
import { onTestFinished } from 'vitest';

const AUTHORIZATION = 'Bearer test-token';
const PAGE = 200;

/** Serves `tools` as the engine does. A tool refuses by throwing. */
export async function serveTools(tools) {
  const [calls, events] = [[], new EventEmitter()];
  const http = createServer(async (request, response) => {
    if (request.headers.authorization !== AUTHORIZATION) return response.writeHead(401).end();
    if (request.method !== 'POST') return response.writeHead(405).end();
    const mcp = new Server({ name: 'farero', version: '0' }, { capabilities: { tools: {} } });
    mcp.setRequestHandler(ListToolsRequestSchema, () => ({
      tools: Object.keys(tools).map((name) => ({ name, inputSchema: { type: 'object' } })),
    }));
    mcp.setRequestHandler(CallToolRequestSchema, async ({ params }, { requestId }) => {
      calls.push([params.name, params.arguments]);
      try {
        const result = await tools[params.name](params.arguments, requestId);
        return { content: [{ type: 'text', text: JSON.stringify(result) }], structuredContent: result };
      } catch (error) {
        return { isError: true, content: [{ type: 'text', text: error.message }] };
      }
    });
    mcp.setNotificationHandler(
      CancelledNotificationSchema,
      ({ params }) => void events.emit('cancelled', params.requestId),
    );
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    await mcp.connect(transport);
    await transport.handleRequest(request, response);
  });
  await once(http.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => http.close().closeAllConnections());
  const url = `http://127.0.0.1:${http.address().port}/mcp`;
  const headers = [{ name: 'Authorization', value: AUTHORIZATION }];
  return { calls, events, server: { type: 'http', name: 'farero', url, headers } };
}

/**
 * Serves the delegation tools. Each role has `work`, which gives its report or throws, or else a `refusal`.
 * Reports and the list of all tasks come in small pages.
 */
export function serveTeam(roles) {
  const tasks = [];
  const isOpen = ({ status }) => status === 'running';
  const page = (text, offset, size) => ({
    text: text.slice(offset, offset + size),
    ...(offset + size < text.length && { nextOffset: offset + size }),
  });
  const show = ({ task, role, status, report, error }) => {
    const { text, nextOffset } = report === undefined ? {} : page(report, 0, PAGE);
    return { task, role, status, report: text, nextOffset, error };
  };

  return serveTools({
    list_roles: () => ({
      roles: Object.entries(roles).map(([role, { makers }]) => ({ role, panel: makers && { makers } })),
    }),
    delegate_task(request) {
      const { work, refusal } = roles[request.role];
      if (refusal) throw new Error(refusal);
      const task = { task: `t${tasks.length + 2}`, role: request.role, status: 'running' };
      task.ended = Promise.resolve(request)
        .then(work)
        .then(
          (report) => Object.assign(task, { status: 'completed', report }),
          ({ message }) => Object.assign(task, { status: 'failed', error: { kind: 'crashed', message } }),
        );
      tasks.push(task);
      return { task: task.task };
    },
    async list_delegations({ wait, all, offset = 0 }) {
      if (all) {
        const more = offset + 2 < tasks.length && { nextOffset: offset + 2 };
        return { delegations: tasks.slice(offset, offset + 2).map(show), ...more };
      }
      if (wait && tasks.some(isOpen)) await Promise.race(tasks.filter(isOpen).map(({ ended }) => ended));
      const news = tasks.filter(({ delivered }) => !delivered);
      for (const task of news) task.delivered = !isOpen(task);
      return { delegations: news.map(show) };
    },
    read_report: ({ task, offset, max_chars }) =>
      page(tasks.find((candidate) => candidate.task === task).report, offset, Math.min(max_chars, PAGE)),
  });
}
