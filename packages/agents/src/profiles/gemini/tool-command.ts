// Usage: tool-command [TOOL]
// Lists the engine's tools as Gemini's function declarations, or calls one with the JSON on standard input.
import { json } from 'node:stream/consumers';
import { messageOf } from '@farero/base';
import type { Client } from '@modelcontextprotocol/client';
import { connectToEngine } from '../../bridge/client.ts';
import { TOKEN_VARIABLE, URL_VARIABLE } from '../../bridge/variables.ts';

/** The longest that a timer can wait. The engine enforces its own time limits. */
const NO_TIMEOUT_MS = 2 ** 31 - 1;

process.exitCode = 1;
main(process.argv[2]).catch((error: unknown) =>
  console.error(`The call to farero failed: ${messageOf(error)}`),
);

async function main(tool: string | undefined): Promise<void> {
  const { [URL_VARIABLE]: url = '', [TOKEN_VARIABLE]: token = '' } = process.env;
  const engine = await connectToEngine('farero-tool-command', url, { Authorization: `Bearer ${token}` });
  await (tool === undefined ? list(engine) : call(engine, tool)).finally(() => engine.close());
}

async function list(engine: Client): Promise<void> {
  const { tools } = await engine.listTools();
  const declarations = tools.map(({ name, description, inputSchema }) => ({
    name,
    description,
    parametersJsonSchema: inputSchema,
  }));
  console.log(JSON.stringify(declarations));
  process.exitCode = 0;
}

async function call(engine: Client, name: string): Promise<void> {
  const request = { name, arguments: (await json(process.stdin)) as Record<string, unknown> };
  const result = await engine.callTool(request, { timeout: NO_TIMEOUT_MS });
  console.log(result.content.flatMap((part) => (part.type === 'text' ? part.text : [])).join('\n'));
  if (!result.isError) process.exitCode = 0;
}
