// An agent process with no mind of its own. It relays its standard input to the test that owns the port in
// PUPPET_PORT, and does what that test says, from inside whatever sandbox it was started in.
import { execFile } from 'node:child_process';
import { readFile, writeFile } from 'node:fs/promises';
import { connect } from 'node:net';
import { createInterface } from 'node:readline';

const socket = connect(Number(process.env.PUPPET_PORT), '127.0.0.1').setNoDelay();
const tell = (message) => socket.write(`${JSON.stringify(message)}\n`);

const orders = {
  write: (text) => new Promise((resolve) => process.stdout.write(text, () => resolve())),
  // Later: waits at a named pipe, writes, and says so through that pipe.
  writeAt: ({ fifo, text }) =>
    void readFile(fifo)
      .then(() => orders.write(text))
      .then(() => writeFile(fifo, '')),
  exit: (code) => process.exit(code),
  ignoreSignals: () => ['SIGTERM', 'SIGINT', 'SIGHUP'].forEach((signal) => process.on(signal, () => {})),
  sh: (script) =>
    new Promise((resolve) => {
      execFile('/bin/sh', ['-c', script], (error, stdout, stderr) => resolve({ ok: !error, stdout, stderr }));
    }),
  // A child in a session of its own, which holds the agent's stdout and lives until the test hangs up.
  spawnStray: async () => {
    const { spawn } = await import('node:child_process');
    const stray = `process.on('SIGTERM', () => {});
      require('net').connect(process.env.PUPPET_PORT, '127.0.0.1').on('close', () => process.exit()).write('{"stray":true}\\n');`;
    spawn(process.execPath, ['-e', stray], {
      detached: true,
      stdio: ['ignore', 'inherit', 'inherit'],
    }).unref();
  },
};

tell({ hello: { env: process.env, cwd: process.cwd(), argv: process.argv } });
createInterface({ input: process.stdin }).on('line', (line) => tell({ acp: JSON.parse(line) }));
createInterface({ input: socket }).on('line', async (line) => {
  const { id, order, value } = JSON.parse(line);
  tell({ id, result: await orders[order](value) });
});
// It outlives its standard input, as a careless agent would, but never its test.
socket.on('close', () => process.exit());
