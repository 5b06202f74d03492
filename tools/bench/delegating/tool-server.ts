// Takes the place of the runner's tool server in the benchmark's bundle.
import type { ConversationOptions } from '@farero/agents';
import { ToolServer as HttpToolServer } from '../../../packages/runner/src/tools/server.ts';
import type { ToolCaller, ToolHost } from '../../../packages/runner/src/tools/tool.ts';
import { callTool } from '../../../packages/runner/src/tools/run-tools.ts';

type Endpoint = ConversationOptions['tools'];

/** The tools, for an agent in this process. */
export interface InProcessEndpoint extends Endpoint {
  call(name: string, input: object): ReturnType<typeof callTool>;
}

/** Still listens and issues tokens, but a call skips HTTP and MCP's framing. */
export class ToolServer extends HttpToolServer {
  readonly #host: ToolHost;

  constructor(host: ToolHost) {
    super(host);
    this.#host = host;
  }

  override register(caller: ToolCaller): InProcessEndpoint {
    const call = { host: this.#host, caller, signal: caller.signal };
    const { url, token } = super.register(caller);
    return { url, token, call: (name, input) => callTool(call, name, input) };
  }
}
