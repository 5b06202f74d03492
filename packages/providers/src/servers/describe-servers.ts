import { headOf, type Masker } from '@farero/base';
import { BROWSER } from '../browser/browser.ts';
import type { Connection } from './connection.ts';
import type { ServerTool } from './tool-names.ts';

const MAX_INSTRUCTIONS_LENGTH = 4000;

export interface TaskServer {
  name: string;
  /** Knows the server's keys. */
  masker: Masker;
  /** Absent if the server did not start. */
  connection?: Connection;
}

/** Tells an agent which tools each server has, since they are renamed, and which servers did not start. */
export function describeServers(
  started: readonly TaskServer[],
  tools: ReadonlyMap<string, ServerTool>,
  output: string,
): string {
  const sections = started.map((server) => {
    const heading = `## ${JSON.stringify(server.name)}`;
    if (!server.connection)
      return `${heading}\n\nIt did not start. Work without it, and say so in your report.`;
    const names = [...tools].flatMap(([name, tool]) => (tool.server === server.name ? name : []));
    const about =
      server.name === BROWSER
        ? `Where your instructions speak of a browser, use this one. It is headless, has no logins, and saves its files in ${output}.`
        : headOf(server.masker.mask(server.connection.instructions ?? ''), MAX_INSTRUCTIONS_LENGTH);
    return [heading, `Tools: ${names.join(', ') || 'none'}.`, about].filter(Boolean).join('\n\n');
  });
  return ['# Other MCP servers', 'Their tools are on the server "farero" too.', ...sections].join('\n\n');
}
