import { AgentError } from '@farero/agents';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';

/** Conversations that the test plays by hand. Their tool calls go to the run's real MCP server. */
export class FakeAgents {
  /** The conversations that have not been closed. */
  open = new Set();
  #turns = [];
  #onTurn = () => undefined;
  #sessions = 0;

  openConversation = async (options) => {
    const conversation = {
      session: options.resume ?? `session-${++this.#sessions}`,
      resumed: options.resume !== undefined,
      confirmedModel: options.model.model,
      prompt: (prompt) => this.#beginTurn(options, prompt),
      close: async () => void this.open.delete(conversation),
    };
    this.open.add(conversation);
    return conversation;
  };

  /** The next turn of a role, by its bare name. */
  async turnOf(role) {
    for (;;) {
      const index = this.#turns.findIndex(({ options }) => options.env.FARERO_ROLE === `team/${role}`);
      if (index >= 0) return this.#turns.splice(index, 1)[0];
      await new Promise((resolve) => (this.#onTurn = resolve));
    }
  }

  #beginTurn(options, prompt) {
    return new Promise((resolve, reject) => {
      options.signal.throwIfAborted();
      options.signal.addEventListener('abort', () => reject(options.signal.reason));
      options.onActivity();
      this.#turns.push({
        options,
        prompt,
        end: (message) => resolve({ message, unfinished: false }),
        fail: (failure) => reject(new AgentError(failure)),
        call: (name, input = {}) => callTool(options.tools, name, input),
      });
      this.#onTurn();
    });
  }
}

async function callTool({ url, token }, name, input) {
  const client = new Client({ name: 'test', version: '0' });
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit }));
  try {
    const { isError, content, structuredContent } = await client.callTool({ name, arguments: input });
    return isError ? { refusal: content[0].text } : structuredContent;
  } finally {
    await client.close();
  }
}
