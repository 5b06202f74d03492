import { randomUUID } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { json } from 'node:stream/consumers';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { EmptyResultSchema } from '@modelcontextprotocol/sdk/types.js';
import { expect, onTestFinished, test } from 'vitest';
import { listen } from '../../../../tools/testing/listen.ts';
import { Connection } from '../../src/servers/connection.ts';
import { openRemote } from '../../src/servers/open-remote.ts';

const { signal } = new AbortController();

/** A server with sessions, and a connection to it. It answers `unknownStatus` for a session that it does not have. */
async function connect(type, unknownStatus) {
  const [sessions, events] = [new Map(), new EventEmitter()];
  const state = { ran: [], handshakes: 0, isStarting: false };
  const serve = (transport) => {
    const server = new McpServer({ name: 'remote', version: '1' });
    server.server.oninitialized = () => (state.handshakes += 1);
    server.registerTool('work', {}, () => ({ content: [{ type: 'text', text: 'Done.' }] }));
    server.registerTool('hang', {}, async ({ sendRequest }) => {
      // A round trip on the call's own stream, so that the client is known to be reading it.
      await sendRequest({ method: 'ping' }, EmptyResultSchema);
      events.emit('hanging');
      return new Promise(() => {});
    });
    server.registerTool('missing', {}, () => ({ content: [] }));
    return server.connect(transport);
  };
  const responses = [];
  const { url } = await listen(async (request, response) => {
    responses.push(response);
    if (state.isStarting) return response.writeHead(unknownStatus).end();
    if (request.url === '/sse') {
      const transport = new SSEServerTransport('/messages', response);
      sessions.set(transport.sessionId, transport);
      return serve(transport);
    }
    const id = request.headers['mcp-session-id'] ?? request.url.split('sessionId=')[1];
    if (id === undefined) {
      const transport = new StreamableHTTPServerTransport({
        sessionIdGenerator: randomUUID,
        onsessioninitialized: (given) => sessions.set(given, transport),
      });
      return serve(transport).then(() => transport.handleRequest(request, response));
    }
    const transport = sessions.get(id);
    if (transport === undefined) return response.writeHead(unknownStatus).end();
    const body = request.method === 'POST' ? await json(request) : undefined;
    if (body?.method === 'tools/call') state.ran.push(body.params.name);
    if (body?.params?.name === 'missing') return response.writeHead(unknownStatus).end('No such ticket.');
    return transport[type === 'sse' ? 'handlePostMessage' : 'handleRequest'](request, response, body);
  });
  const open = () => openRemote({ type, url: `${url}/${type}` });
  const connection = await Connection.open(open, { workspace: '/', patienceMs: 600_000, signal });
  onTestFinished(() => connection.close());
  return {
    state,
    events,
    call: (name) =>
      connection.call(
        connection.tools.find((tool) => tool.name === name),
        {},
        signal,
      ),
    forget: () => sessions.clear(),
    /** Only the open streams, so that no later request meets a connection that has just been dropped. */
    dropStreams: () =>
      responses.filter((response) => !response.writableEnded).forEach((response) => response.destroy()),
  };
}

test.each([
  ['streamable-http', 404],
  ['streamable-http', 400],
  ['sse', 404],
])(
  'a %s server that restarts and answers %i gets a new session, and runs no call twice',
  async (type, status) => {
    const { state, events, call, forget, dropStreams } = await connect(type, status);
    const done = { content: [{ text: 'Done.' }] };
    forget();
    expect(await Promise.all([call('work'), call('work')])).toMatchObject([done, done]);
    expect(state).toMatchObject({ ran: ['work', 'work'], handshakes: 2 });

    await expect(call('missing')).rejects.toThrow('No such ticket.');

    const cut = expect(call('hang')).rejects.toThrow(/connection/i);
    await once(events, 'hanging');
    forget();
    dropStreams();
    await cut;
    state.isStarting = true;
    await expect(call('work')).rejects.toThrow(String(status));
    state.isStarting = false;
    expect(await call('work')).toMatchObject(done);
    expect(state).toMatchObject({ ran: ['work', 'work', 'missing', 'hang', 'work'], handshakes: 3 });
  },
);
