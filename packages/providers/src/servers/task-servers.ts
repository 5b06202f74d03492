import { headOf, messageOf, own, type Masker } from '@farero/base';
import { explainRefusal, readServerKeys, type GuidePackage } from '@farero/plugins';
import type { SandboxPolicy } from '@farero/sandbox';
import type { Engine } from '@farero/store';
import type { PlanRole } from '@farero/workflows';
import type { CallToolResult, Tool } from '@modelcontextprotocol/client';
import { BROWSER, type Browser } from '../browser/browser.ts';
import type { ServerChannel } from './channel.ts';
import { Connection } from './connection.ts';
import { describeServers, type TaskServer } from './describe-servers.ts';
import { openBrowser, UNSAFE_BROWSER_TOOL } from './open-browser.ts';
import { openPackageServer } from './open-package-server.ts';
import type { ConnectOptions } from './session.ts';
import { nameTools, type ServerTool } from './tool-names.ts';

const MAX_REASON_LENGTH = 1200;

export interface ServerOptions extends ConnectOptions {
  engine: Engine;
  /** The run's. It learns the keys that the servers are given. */
  masker: Masker;
  packages: GuidePackage[];
  browser: Browser | undefined;
  /** The role's sandbox policy. */
  policy: SandboxPolicy | undefined;
  /** Where the browser saves files. */
  output: string;
  warn: (text: string) => void;
}

type Route = ServerTool & { connection: Connection; masker: Masker; listing: Tool };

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
    this.tools = [...this.#routes].map(([name, { listing, masker }]) => ({
      name,
      description: masker.mask(listing.description ?? listing.name),
      inputSchema: masker.maskJson(listing.inputSchema),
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
    return route?.connection.call(route.listing, input, signal).then(
      (result) => maskResult(route.masker, result),
      (error: unknown): CallToolResult => {
        const text = `A call to the MCP server ${route.server} failed. ${reasonOf(route.masker, error)}`;
        if (!signal.aborted) this.#warn(text);
        return { content: [{ type: 'text', text }], isError: true };
      },
    );
  }

  /** Resolves once their processes are gone. */
  async stop(): Promise<void> {
    await Promise.all(this.#started.flatMap(({ connection }) => connection?.close() ?? []));
  }
}

async function startServer(name: string, options: ServerOptions): Promise<TaskServer> {
  const { engine, packages, browser, policy, output, signal, warn } = options;
  let { masker } = options;
  try {
    if (name === BROWSER && browser) {
      const open = (): Promise<ServerChannel> => openBrowser(engine.home, browser, output, policy);
      return { name, masker, connection: await Connection.open(open, options) };
    }
    const { pinned } = packages.find((other) => name.startsWith(`${other.pinned.name}/`)) ?? {};
    const server = pinned && own(pinned.package.mcpServers, name.slice(pinned.name.length + 1));
    if (pinned === undefined || server === undefined) throw new Error('No package of the run declares it.');
    const keys = await readServerKeys(engine, pinned, server, masker);
    masker = keys.masker;
    // It still starts: by the portable format, such a placeholder is plain text, which the server may expect.
    for (const missing of keys.missing) warn(`The MCP server ${name} asks for the key ${missing}`);
    const open = (): Promise<ServerChannel> =>
      openPackageServer(engine.home, pinned, server, keys.values, policy);
    return { name, masker, connection: await Connection.open(open, options) };
  } catch (error) {
    if (!signal.aborted)
      warn(`The MCP server ${name} did not start, so its tools are missing. ${reasonOf(masker, error)}`);
    return { name, masker };
  }
}

function routesOf({ name: server, connection, masker }: TaskServer): Route[] {
  if (!connection) return [];
  return connection.tools
    .filter(({ name }) => server !== BROWSER || name !== UNSAFE_BROWSER_TOOL)
    .map((listing) => ({ server, tool: masker.mask(listing.name), connection, masker, listing }));
}

/** Pictures and sound are left alone, since a short key would turn up in their base64 by chance. */
function maskResult(masker: Masker, { content, structuredContent, isError }: CallToolResult): CallToolResult {
  return {
    isError,
    structuredContent: masker.maskJson(structuredContent),
    content: content.map((part) =>
      part.type === 'image' || part.type === 'audio' ? part : masker.maskJson(part),
    ),
  };
}

function reasonOf(masker: Masker, error: unknown): string {
  return headOf(masker.mask(explainRefusal(error) ?? messageOf(error)), MAX_REASON_LENGTH);
}
