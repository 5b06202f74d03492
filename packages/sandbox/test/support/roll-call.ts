import { EventEmitter, once } from 'node:events';
import { createServer } from 'node:net';
import { onTestFinished } from 'vitest';

/** Fixture processes hold a connection to this server, so it sees them come and go in any pid namespace. */
export async function rollCall() {
  const arrivals = new EventEmitter();
  const members = new Map();
  const server = createServer((socket) => {
    const gone = new Promise((resolve) => socket.on('error', () => {}).on('close', resolve));
    socket.once('data', (name) => {
      const answers = () => {
        socket.write('?');
        return Promise.race([once(socket, 'data').then(() => true), gone.then(() => false)]);
      };
      members.set(String(name), { socket, gone, answers });
      arrivals.emit(String(name));
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    // A fixture exits when its connection closes, so a failed test leaves none behind.
    for (const { socket } of members.values()) socket.destroy();
    server.close();
  });
  return {
    port: String(server.address().port),
    async present(name) {
      if (!members.has(name)) await once(arrivals, name);
      return members.get(name);
    },
  };
}
