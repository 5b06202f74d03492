import { waitAtMost } from '@farero/base';
import { findRemoteFault, type RemoteServer } from '@farero/manifest';
import {
  isJSONRPCRequest,
  ProtocolErrorCode,
  SSEClientTransport,
  SseError,
  StreamableHTTPClientTransport,
  type FetchLike,
} from '@modelcontextprotocol/client';
import { SessionRefusal, type ServerChannel } from './channel.ts';

/** A package may not set these. The SDK would let them replace the protocol's own. */
const PROTOCOL_HEADER =
  /^(mcp-(session-id|protocol-version|method|name)|last-event-id|accept|content-type|content-length|transfer-encoding|connection|host)$/i;
const END_SESSION_TIMEOUT_MS = 1000;

/** Both transports refuse a redirect or an endpoint at another origin, so the headers cannot leak to one. */
export function openRemote(server: RemoteServer): ServerChannel {
  const fault = findRemoteFault(server);
  if (fault) throw new Error(`With its keys filled in, it is not valid. ${fault.message}`);
  const headers = Object.entries(server.headers ?? {}).filter(([name]) => !PROTOCOL_HEADER.test(name));
  return (server.type === 'sse' ? openSse : openStreamable)(new URL(server.url), { headers });
}

function openStreamable(url: URL, requestInit: RequestInit): ServerChannel {
  const fetch = fetchInSession((headers) => headers.has('mcp-session-id'));
  const transport = new StreamableTransport(url, { requestInit, fetch });
  return {
    transport,
    async close() {
      await waitAtMost(
        END_SESSION_TIMEOUT_MS,
        transport.terminateSession().catch(() => undefined),
      );
      await transport.close();
    },
  };
}

function openSse(url: URL, requestInit: RequestInit): ServerChannel {
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- The package asks for the deprecated transport.
  const transport = new SSEClientTransport(url, { requestInit, fetch: fetchInSession(() => true) });
  let isBroken = false;
  // Left alone, the stream would reconnect into a new session that has had no handshake.
  transport.onerror = (error) => {
    if (!(error instanceof SseError)) return;
    isBroken = true;
    // After this event, since the stream sets its timer for reconnecting once its listeners have run.
    queueMicrotask(() => void transport.close());
  };
  return { transport, isBroken: () => isBroken, close: () => transport.close() };
}

/** MCP asks for 404 when a session is unknown, and many servers send 400. */
function fetchInSession(hasSession: (headers: Headers) => boolean): FetchLike {
  return async (url, init) => {
    const response = await fetch(url, init);
    const isRefused = init?.method === 'POST' && [400, 404].includes(response.status);
    if (isRefused && hasSession(new Headers(init.headers)))
      throw new SessionRefusal(response.status, await response.text());
    return response;
  };
}

/** Fails a request whose stream ends for good with no answer. The SDK would leave it waiting. */
class StreamableTransport extends StreamableHTTPClientTransport {
  override send(...[message, options]: Parameters<StreamableHTTPClientTransport['send']>): Promise<void> {
    if (!isJSONRPCRequest(message)) return super.send(message, options);
    const error = {
      code: ProtocolErrorCode.InternalError,
      message: 'The connection ended before the answer came. The call may have run.',
    };
    // The client ignores this for a request that has been answered.
    const onRequestStreamEnd = (): void => this.onmessage?.({ jsonrpc: '2.0', id: message.id, error });
    return super.send(message, { ...options, onRequestStreamEnd });
  }
}
