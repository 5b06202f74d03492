import { Type, type Static } from '@sinclair/typebox';
import { closed, text } from '../common.schema.ts';

const strings = Type.Record(Type.String(), Type.String());
const remote = { url: Type.String(), headers: Type.Optional(strings) };

/** Servers are checked one by one, so that a bad one leaves the others working. */
export const McpFileSchema = closed({
  $schema: Type.Literal('https://agent-plugins.org/schemas/1.0.0/mcp.schema.json'),
  mcpServers: Type.Record(Type.String(), Type.Unknown()),
});

export const McpServerSchema = Type.Union([
  closed({
    type: Type.Literal('stdio'),
    command: Type.String({ minLength: 1 }),
    args: Type.Optional(Type.Array(Type.String())),
    env: Type.Optional(strings),
    cwd: text,
  }),
  closed({ type: Type.Literal('streamable-http'), ...remote }),
  closed({ type: Type.Literal('sse'), ...remote }),
]);

/** A server as `mcp.json` declares it, with its placeholders not yet expanded. */
export type McpServer = Static<typeof McpServerSchema> & {
  /** `${NAME:-default}` with no key becomes its default. The portable format leaves it as it is, so `mcp.json` cannot set this. */
  usesDefaults?: boolean;
};
export type StdioServer = Extract<McpServer, { type: 'stdio' }>;
export type RemoteServer = Exclude<McpServer, StdioServer>;
