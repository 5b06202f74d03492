import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';

/** A transport to one MCP server, before the handshake. */
export interface ServerChannel {
  transport: Transport;
  /** Resolves once the server's process or session has ended. */
  close: () => Promise<void>;
  /** The exit status and last error output of the server's process, once it has ended. */
  describeExit?: () => string | undefined;
}
