import type { Transport } from '@modelcontextprotocol/client';

/** A transport to one MCP server, before the handshake. */
export interface ServerChannel {
  transport: Transport;
  /** Resolves once the server's process or session has ended. */
  close: () => Promise<void>;
  /** The exit status and last error output of the server's process, once it has ended. */
  describeExit?: () => string | undefined;
  /** True once a remote server's event stream has broken, which ends its session. */
  isBroken?: () => boolean;
}

export type OpenChannel = () => Promise<ServerChannel> | ServerChannel;

/** A remote server has turned away a request of a session, with a status that may mean that it does not know the session. */
export class SessionRefusal extends Error {
  readonly status: number;

  constructor(status: number, body: string) {
    super(`It answered with HTTP ${status}: ${body}`);
    this.status = status;
  }
}
