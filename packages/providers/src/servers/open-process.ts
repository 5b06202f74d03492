import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { PassThrough } from 'node:stream';
import { finished } from 'node:stream/promises';
import { tailOf } from '@farero/base';
import {
  baseEnvironment,
  explainFailure,
  openScratch,
  startConfined,
  type Command,
  type SandboxPolicy,
} from '@farero/sandbox';
import type { Home } from '@farero/store';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import type { ServerChannel } from './channel.ts';

const MAX_STDERR_LENGTH = 1000;

/** Starts a stdio server, with none of an agent's keys. */
export async function openProcess(
  home: Home,
  policy: SandboxPolicy | undefined,
  command: Command,
): Promise<ServerChannel> {
  const scratch = await openScratch(path.join(home.scratch, `process-${randomUUID()}`));
  const env = { ...baseEnvironment(process.env), ...command.env };
  const server = await startConfined(policy, scratch, { ...command, env });

  let stderr = '';
  let exitMessage: string | undefined;
  server.stderr
    .setEncoding('utf8')
    .on('data', (text: string) => (stderr = tailOf(stderr + text, MAX_STDERR_LENGTH)));
  // The SDK's client transport would start the process itself, unconfined. This one takes any two streams.
  // It would close at the end of its input, before the exit status is known, so that end is not passed on.
  // Nor is a failed write, for the same reason.
  const input = new PassThrough();
  input.pipe(server.stdin.on('error', () => undefined));
  const transport = new StdioServerTransport(server.stdout.pipe(new PassThrough(), { end: false }), input);
  const drained = finished(server.stderr).catch(() => undefined);
  const gone = Promise.all([server.exited, drained]).then(([{ code, signal }]) => {
    const ending = `It exited with ${signal ?? `code ${String(code)}`}.`;
    exitMessage = [ending, explainFailure(server.confinement, stderr), stderr.trim()]
      .filter(Boolean)
      .join(' ');
    return transport.close();
  });
  return {
    transport,
    describeExit: () => exitMessage,
    async close() {
      input.end();
      await server.stop();
      await gone;
    },
  };
}
