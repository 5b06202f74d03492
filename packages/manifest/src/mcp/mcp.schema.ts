import { Type, type Static } from '@sinclair/typebox';

const closed = { additionalProperties: false };
const strings = Type.Record(Type.String(), Type.String());
const remote = { url: Type.String(), headers: Type.Optional(strings) };

/** Servers are checked one by one, so that a bad one leaves the others working. */
export const McpFileSchema = Type.Object(
  {
    $schema: Type.Literal('https://agent-plugins.org/schemas/1.0.0/mcp.schema.json'),
    mcpServers: Type.Record(Type.String(), Type.Unknown()),
  },
  closed,
);

export const McpServerSchema = Type.Union([
  Type.Object(
    {
      type: Type.Literal('stdio'),
      command: Type.String({ minLength: 1 }),
      args: Type.Optional(Type.Array(Type.String())),
      env: Type.Optional(strings),
      cwd: Type.Optional(Type.String()),
    },
    closed,
  ),
  Type.Object({ type: Type.Literal('streamable-http'), ...remote }, closed),
  Type.Object({ type: Type.Literal('sse'), ...remote }, closed),
]);

/** A server as `mcp.json` declares it, with its placeholders not yet expanded. */
export type McpServer = Static<typeof McpServerSchema>;
export type StdioServer = Extract<McpServer, { type: 'stdio' }>;
export type RemoteServer = Exclude<McpServer, StdioServer>;
