import { once } from 'node:events';
import { resolveHome } from '@farero/store';
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { expect, test, vi } from 'vitest';
import { emptyFolder } from '../../../../tools/testing/empty-folder.ts';
import { Connection } from '../../src/servers/connection.ts';
import { openProcess } from '../../src/servers/open-process.ts';
import type { ConnectOptions } from '../../src/servers/session.ts';

const mute = () =>
  openProcess(resolveHome({ FARERO_HOME: emptyFolder() }), undefined, {
    command: 'tail',
    args: ['-f', '/dev/null'],
    cwd: '/',
    env: {},
  });
const options: ConnectOptions = { workspace: '/', patienceMs: 60_000, signal: new AbortController().signal };

test('a server that never answers is given up and ended', async () => {
  const channel = await mute();
  await expect(Connection.open(() => channel, { ...options, patienceMs: 1 })).rejects.toThrow(
    'did not answer',
  );
  expect(channel.describeExit()).toContain('exited');
});

test('a task that is stopped does not wait for a handshake', async () => {
  const [channel, stop] = [await mute(), new AbortController()];
  const opening = Connection.open(() => channel, { ...options, signal: stop.signal });
  stop.abort();
  await expect(opening).rejects.toThrow();
  expect(channel.describeExit()).toContain('exited');
});

test('a call that is never answered fails, and is cancelled at the server', async ({ onTestFinished }) => {
  const [transport, other] = InMemoryTransport.createLinkedPair();
  const server = new McpServer({ name: 'stuck', version: '1' });
  const reached = new Promise((resolve) => {
    server.registerTool('wait', {}, ({ signal }) => {
      resolve(signal);
      return once(signal, 'abort');
    });
  });
  await server.connect(other);
  const connection = await Connection.open(() => ({ transport, close: () => transport.close() }), options);
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const failed = expect(connection.call(connection.tools[0], {}, options.signal)).rejects.toThrow(
    'timed out',
  );
  const signal = await reached;
  await vi.advanceTimersByTimeAsync(options.patienceMs);
  await failed;
  expect(signal.aborted).toBe(true);
});

test('a server that is gone before the first request is explained by its own words', async () => {
  const command = { command: 'sh', args: ['-c', 'echo Set TOKEN first >&2; exit 1'], cwd: '/', env: {} };
  const home = resolveHome({ FARERO_HOME: emptyFolder() });
  // The write races the exit.
  for (let round = 0; round < 20; round++) {
    const opening = Connection.open(() => openProcess(home, undefined, command), options);
    await expect(opening).rejects.toThrow('Set TOKEN first');
  }
});
