import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';

/** The way to one MCP server, before the handshake. */
export interface ServerChannel {
  transport: Transport;
  /** Resolves once the server's process or session has ended. */
  close: () => Promise<void>;
  /** How its process ended and what it last said, once it has. */
  describeExit?: () => string | undefined;
}
