// Serves the engine's tools on standard input and output, for an agent that cannot reach MCP over HTTP.
import { messageOf } from '@farero/base';
import {
  ProtocolErrorCode,
  StreamableHTTPClientTransport,
  type JSONRPCMessage,
} from '@modelcontextprotocol/client';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { TOKEN_VARIABLE, URL_VARIABLE } from './variables.ts';

const url = process.env[URL_VARIABLE];
const token = process.env[TOKEN_VARIABLE];
if (url === undefined || !URL.canParse(url) || token === undefined) {
  console.error(`The tool bridge needs a URL in ${URL_VARIABLE} and a token in ${TOKEN_VARIABLE}.`);
  process.exit(2);
}

const agent = new StdioServerTransport();
const engine = new StreamableHTTPClientTransport(new URL(url), {
  requestInit: { headers: { Authorization: `Bearer ${token}` } },
});

agent.onmessage = (message) => void forward(message);
agent.onerror = (error) => console.error(error.message);
engine.onmessage = (message) => {
  const version = 'result' in message ? message.result.protocolVersion : undefined;
  if (typeof version === 'string') engine.setProtocolVersion(version);
  void agent.send(message);
};
process.stdin.once('end', () => void engine.close());

void engine.start().then(() => agent.start());

async function forward(message: JSONRPCMessage): Promise<void> {
  try {
    await engine.send(message);
  } catch (cause) {
    if (!('method' in message && 'id' in message)) return;
    const error = {
      code: ProtocolErrorCode.InternalError,
      message: `The call to farero failed: ${messageOf(cause)}`,
    };
    await agent.send({ jsonrpc: '2.0', id: message.id, error });
  }
}
