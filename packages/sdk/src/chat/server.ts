import { randomUUID } from 'node:crypto';
import { engineVersion, headOf, messageOf } from '@farero/base';
import {
  COMMAND_TOOLS,
  explainRefusal,
  invokeTool,
  listingOf,
  openConfigured,
  userCommandEnvironment,
  userCallerOf,
  pluginGuide,
  readOwnGuide,
  RunningCommands,
  toolError,
} from '@farero/plugins';
import type { Engine } from '@farero/store';
import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import type { ChatOptions } from '../api/front-end.ts';
import { idToRead } from '../runs/locate.ts';
import { ChatTransport } from './chat-transport.ts';
import { RUN_TOOLS, type ChatToolContext } from './run-tools.ts';

const TOOLS = [pluginGuide, ...COMMAND_TOOLS, ...RUN_TOOLS];

const ABOUT =
  "The skills and commands of the user's installed packages (begin with plugin_guide), and their past runs. " +
  'Only the user can start a template or set a key, with farero in a terminal. Never ask for a key in the chat.';
const ABOUT_DELEGATION = 'For a second opinion, or to hand work to another agent, begin with list_roles.';

/** Serves MCP on stdin and stdout to a person's own agent. Resolves once it has left and its commands are gone. */
export async function serveChat(engine: Engine, options: ChatOptions): Promise<void> {
  const { delegate = [], onWarning } = options;
  const delegating =
    delegate.length === 0
      ? undefined
      : await (await import('./delegation-tools.ts')).openDelegation(engine, delegate, onWarning);
  const tools = [...TOOLS, ...(delegating?.tools ?? [])];
  const instructions = delegating ? `${ABOUT} ${ABOUT_DELEGATION}` : ABOUT;
  const context = toolContextOf(engine, onWarning);
  const calls = new Set<Promise<unknown>>();
  const createServer = (): McpServer['server'] => {
    const { server } = new McpServer({ name: 'farero', version: engineVersion }, { instructions });
    server.registerCapabilities({ tools: {} });
    server.setRequestHandler('tools/list', () => ({ tools: tools.map(listingOf) }));
    server.setRequestHandler('tools/call', ({ params }, { mcpReq: { signal } }) => {
      const call = invokeTool(tools, { ...context, signal }, params.name, params.arguments)
        .catch((error: unknown) => toolError(explainRefusal(error) ?? messageOf(error)))
        .finally(() => calls.delete(call));
      calls.add(call);
      return call;
    });
    return server;
  };

  const transport = new ChatTransport(options.signal);
  const serving = serveStdio(createServer, {
    transport,
    onerror: (error) => onWarning(`A message was not understood: ${headOf(error.message, 200)}`),
  });
  await transport.left;
  await context.commands.stop();
  await Promise.all([...calls, delegating?.tasks.leave()]);
  await new Promise((resolve) => setImmediate(() => process.stdout.write('', resolve)));
  await serving.close();
}

function toolContextOf(engine: Engine, warn: (text: string) => void): Omit<ChatToolContext, 'signal'> {
  return {
    engine,
    // A tool's answer names the run's repository, so a warning about it would say nothing new.
    findRun: (name) => idToRead({ engine, warn: () => undefined }, name),
    caller: userCallerOf(engine),
    holder: { caller: randomUUID(), folder: engine.cwd },
    commands: new RunningCommands((error) => warn(messageOf(error))),
    guide: (request) => readOwnGuide(engine, request),
    open: (plugin) => openConfigured(engine, plugin),
    environment: (command) => userCommandEnvironment(engine, command, warn),
  };
}
