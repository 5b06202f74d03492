import { serveChat } from '@farero/sdk';
import { catchSignals } from '../driving/signals.ts';
import type { Outcome } from '../outcome.ts';
import { line } from '../output/blocks.ts';
import { stderr } from '../output/channel.ts';
import { warning } from '../views/diagnostics.ts';

/** Stdout belongs to the protocol, so there is no receipt. */
export async function mcp(): Promise<Outcome> {
  if (process.stdin.isTTY)
    await stderr.print([line("This is an MCP server, for your agent's settings to start. Ctrl-C ends it.")]);
  await serveChat({
    cwd: process.cwd(),
    signal: catchSignals().signal,
    onWarning: (text) => void stderr.print([warning(text)]),
  });
  return {};
}
