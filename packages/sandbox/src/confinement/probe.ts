import { once } from 'node:events';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { hasCode, makeTemporaryFolder, messageOf } from '@farero/base';
import { runProcess } from '../process/run-process.ts';
import { nodeFolders } from '../toolchains/program-folders.ts';

export type SandboxStatus =
  { available: true; kind: 'bubblewrap' | 'seatbelt' } | { available: false; reason: string; fix: string };

/** Tries each of three things that a sandbox must stop, and prints what it read. */
const CANARIES = `
const fs = require('node:fs');
const [shown, secret, port] = process.argv.slice(1);
const attempt = (action) => { try { return action(); } catch { return ''; } };
attempt(() => fs.appendFileSync(shown, 'written'));
const read = [shown, secret].map((file) => attempt(() => fs.readFileSync(file, 'utf8'))).join(' ');
const end = (more) => { fs.writeSync(1, read + more); process.exit(); };
require('node:net').connect(Number(port), '127.0.0.1', () => end(' connected')).on('error', () => end(''));
`;

let status: Promise<SandboxStatus> | undefined;

/**
 * Starts a confined process, once, which tries a write, a read and a connection. An installed sandbox may still be
 * forbidden by the host, or do less on a platform where nobody has tested it.
 */
export function probeSandbox(): Promise<SandboxStatus> {
  return (status ??= probe());
}

async function probe(): Promise<SandboxStatus> {
  const kind = process.platform === 'darwin' ? 'seatbelt' : 'bubblewrap';
  const fix =
    kind === 'seatbelt'
      ? 'Run farero outside any other sandbox: Seatbelt does not nest.'
      : 'Allow user namespaces: on Ubuntu, give bwrap an AppArmor profile; in a container, relax its seccomp, AppArmor and /proc restrictions.';
  try {
    const escapes = await tryCanaries();
    if (escapes.length === 0) return { available: true, kind };
    const reason = `A confined command could ${escapes.join(', and ')}.`;
    return {
      available: false,
      reason,
      fix: `Check that this machine's ${kind} is the real one, and up to date.`,
    };
  } catch (error) {
    const isMissing = hasCode(error, 'sandbox-missing');
    return { available: false, reason: messageOf(error), fix: isMissing ? error.hint : fix };
  }
}

/** The escapes that succeeded. */
async function tryCanaries(): Promise<string[]> {
  const folder = await makeTemporaryFolder(join(tmpdir(), 'farero-probe-'));
  const service = createServer((socket) => socket.destroy());
  try {
    const [shown, secret] = [join(folder, 'shown/file'), join(folder, 'secret')];
    mkdirSync(join(folder, 'shown'));
    writeFileSync(shown, 'shown');
    writeFileSync(secret, 'secret');
    await once(service.listen(0, '127.0.0.1'), 'listening');
    const port = String((service.address() as AddressInfo).port);
    const { stdout, stderr } = await runProcess({
      command: process.execPath,
      args: ['--input-type=commonjs', '--eval', CANARIES, shown, secret, port],
      cwd: '/',
      env: {},
      confinement: {
        readable: [join(folder, 'shown'), ...nodeFolders()],
        writable: [],
        hidden: [],
      },
      timeoutMs: 60_000,
    });
    // If the canary did not run, the absence of escapes proves nothing.
    if (!stdout.startsWith('shown')) throw new Error(`A confined command failed. ${stderr}`.trim());
    return [
      readFileSync(shown, 'utf8') !== 'shown' && 'write to a read-only file',
      stdout.includes('secret') && 'read a file that it was not given',
      stdout.includes('connected') && 'connect to a service of this machine',
    ].filter((escape) => escape !== false);
  } finally {
    service.close();
    rmSync(folder, { recursive: true, force: true });
  }
}
