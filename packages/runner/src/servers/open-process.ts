import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { finished } from 'node:stream/promises';
import { tailOf } from '@farero/base';
import { baseEnvironment, startProcess, type ProcessOptions } from '@farero/sandbox';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import type { Link } from './link.ts';

const STDERR_KEPT = 1000;

/** Starts a stdio server with a temporary folder of its own, and none of an agent's keys. */
export async function openProcess(describe: (temporary: string) => ProcessOptions): Promise<Link> {
  // Not under the run's folder: Chromium makes a socket here, and the path of a socket is limited to about 100 bytes.
  const temporary = await mkdtemp(path.join(tmpdir(), 'farero-'));
  // A server may have left files that cannot be removed. They cost space, and nothing else.
  const clear = (): Promise<void> => rm(temporary, { recursive: true, force: true }).catch(() => undefined);
  const { env, confinement, ...command } = describe(temporary);
  const server = await startProcess({
    ...command,
    env: { ...baseEnvironment(process.env), TMPDIR: temporary, ...env },
    confinement: confinement && { ...confinement, writable: [...confinement.writable, temporary] },
  }).catch(async (error: unknown) => {
    await clear();
    throw error;
  });

  let stderr = '';
  let lastWords: string | undefined;
  server.stderr
    .setEncoding('utf8')
    .on('data', (text: string) => (stderr = tailOf(stderr + text, STDERR_KEPT)));
  // The SDK's client transport would start the process itself, unconfined. This one takes any two streams.
  const transport = new StdioServerTransport(server.stdout, server.stdin);
  const drained = finished(server.stderr).catch(() => undefined);
  const gone = Promise.all([server.exited, drained]).then(([{ code, signal }]) => {
    lastWords = `It exited with ${signal ?? `code ${String(code)}`}. ${stderr}`.trim();
    return transport.close();
  });
  return {
    transport,
    lastWords: () => lastWords,
    async end() {
      server.stdin.end();
      await server.stop();
      await gone;
      await clear();
    },
  };
}
