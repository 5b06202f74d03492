import { headOf, messageOf, own } from '@farero/base';
import type { GuidePackage } from '@farero/plugins';
import type { SandboxPolicy } from '@farero/sandbox';
import type { Home } from '@farero/store';
import type { PlanRole } from '@farero/workflows';
import type { CallToolResult, Tool } from '@modelcontextprotocol/sdk/types.js';
import { BROWSER, type Browser } from '../browser/browser.ts';
import type { ServerChannel } from './channel.ts';
import { Connection, type ConnectOptions } from './connection.ts';
import { describeServers, type TaskServer } from './describe-servers.ts';
import { openBrowser, UNSAFE_BROWSER_TOOL } from './open-browser.ts';
import { openPackageServer } from './open-package-server.ts';
import { nameTools, type ServerTool } from './tool-names.ts';

const MAX_REASON_LENGTH = 1200;

export interface ServerOptions extends ConnectOptions {
  home: Home;
  packages: GuidePackage[];
  browser: Browser | undefined;
  /** The role's sandbox policy. */
  policy: SandboxPolicy | undefined;
  /** Where the browser saves files. */
  output: string;
  warn: (text: string) => void;
}

type Route = ServerTool & { connection: Connection; listing: Tool };

/**
 * The MCP servers of one attempt. The engine is their client, and offers their tools beside its own. That way every
 * transport works with every agent, and no agent applies its own rules for variables, folders and redirects.
 */
export class TaskServers {
  readonly tools: Tool[];
  /** For the end of the role's instructions. */
  readonly instructions: string;
  readonly #started: TaskServer[];
  readonly #routes: Map<string, Route>;
  readonly #warn: ServerOptions['warn'];

  private constructor(started: TaskServer[], { output, warn }: ServerOptions) {
    this.#started = started;
    this.#warn = warn;
    const names = started.map(({ name }) => name);
    this.#routes = nameTools(started.flatMap(routesOf), names);
    // No output schema: a client that cannot compile one would lose the whole list.
    this.tools = [...this.#routes].map(([name, { listing }]) => ({
      name,
      description: listing.description ?? listing.name,
      inputSchema: listing.inputSchema,
    }));
    this.instructions = describeServers(started, this.#routes, output);
  }

  /** Never rejects: the task goes on without a server that fails. */
  static async start({ servers = [] }: PlanRole, options: ServerOptions): Promise<TaskServers> {
    const given = servers.filter(({ withheld }) => withheld === undefined);
    return new TaskServers(await Promise.all(given.map(({ name }) => startServer(name, options))), options);
  }

  /** Undefined if no server has that tool. */
  call(
    name: string,
    input: Record<string, unknown> | undefined,
    signal: AbortSignal,
  ): Promise<CallToolResult> | undefined {
    const route = this.#routes.get(name);
    return route?.connection.call(route.tool, input, signal).catch((error: unknown): CallToolResult => {
      const text = `A call to the MCP server ${route.server} failed. ${reasonOf(error)}`;
      if (!signal.aborted) this.#warn(text);
      return { content: [{ type: 'text', text }], isError: true };
    });
  }

  /** Resolves once their processes are gone. */
  async stop(): Promise<void> {
    await Promise.all(this.#started.flatMap(({ connection }) => connection?.close() ?? []));
  }
}

async function startServer(name: string, options: ServerOptions): Promise<TaskServer> {
  try {
    return { name, connection: await Connection.open(await openChannel(name, options), options) };
  } catch (error) {
    if (!options.signal.aborted)
      options.warn(`The MCP server ${name} did not start, so its tools are missing. ${reasonOf(error)}`);
    return { name };
  }
}

function openChannel(
  name: string,
  { home, packages, browser, policy, output }: ServerOptions,
): Promise<ServerChannel> {
  if (name === BROWSER && browser) return openBrowser(home, browser, output, policy);
  const { pinned } = packages.find((other) => name.startsWith(`${other.pinned.name}/`)) ?? {};
  const server = pinned && own(pinned.package.mcpServers, name.slice(pinned.name.length + 1));
  if (pinned === undefined || server === undefined) throw new Error('No package of the run declares it.');
  return openPackageServer(home, pinned, server, policy);
}

function routesOf({ name: server, connection }: TaskServer): Route[] {
  if (!connection) return [];
  return connection.tools
    .filter(({ name }) => server !== BROWSER || name !== UNSAFE_BROWSER_TOOL)
    .map((listing) => ({ server, tool: listing.name, connection, listing }));
}

function reasonOf(error: unknown): string {
  return headOf(messageOf(error), MAX_REASON_LENGTH);
}
