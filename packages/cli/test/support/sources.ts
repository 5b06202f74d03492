import { once } from 'node:events';
import { appendFileSync, mkdirSync, readdirSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:https';
import path from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { allowUnconfinedCommands } from './commands.ts';
import type { Machine } from './farero.ts';

/** Writes a package with one command and one setting. `more` is added to its extension. */
export function writeGreeter(
  machine: Machine,
  folder: string,
  { name = 'greeter', version = '1.0.0', ...more } = {},
) {
  const greet = {
    description: 'Greet someone.',
    runtime: 'node',
    entry: './greet.mjs',
    workspace: 'none',
    platforms: ['darwin', 'linux'],
    inputs: { who: { type: 'string', required: true, maxLength: 60 } },
    argv: [{ config: 'opening' }, { input: 'who' }],
    limits: { timeoutMs: 20_000, outputBytes: 4096 },
    dataDestinations: [],
  };
  const config = { opening: { type: 'string', default: 'Welcome', maxLength: 60 } };
  machine.write(path.join(folder, 'greet.mjs'), "console.log(process.argv.slice(2).join(', '));\n");
  const manifest = machine.write(path.join(folder, 'plugin.json'), {
    $schema: 'https://agent-plugins.org/schemas/1.0.0/plugin.schema.json',
    name,
    version,
    description: 'Says a friendly word.',
    extensions: { 'ai.farero': { version: '0.1', config, commands: { greet }, ...more } },
  });
  return path.dirname(manifest);
}

/**
 * Serves a new folder over HTTPS on loopback, with a certificate that the machine trusts from now on.
 * A handler in `routes` answers for its path instead.
 */
export async function serveHttps(machine: Machine) {
  const [key, cert, folder] = ['tls.key', 'tls.crt', 'site'].map((name) => path.join(machine.root, name));
  mkdirSync(folder);
  const request =
    'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 -subj /CN=loopback';
  const files = ['-addext', 'subjectAltName=IP:127.0.0.1', '-keyout', key, '-out', cert];
  const made = await machine.launch('openssl', [...request.split(' '), ...files]);
  if (made.failed) throw new Error(made.message);
  machine.env.NODE_EXTRA_CA_CERTS = cert;

  const routes = {};
  const server = createServer({ key: await readFile(key), cert: await readFile(cert) }, (asked, response) => {
    const { pathname } = new URL(asked.url, 'https://127.0.0.1');
    if (routes[pathname]) return routes[pathname](response);
    readFile(path.join(folder, decodeURIComponent(pathname))).then(
      (bytes) => response.end(bytes),
      () => response.writeHead(404).end(),
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return { url: `https://127.0.0.1:${server.address().port}`, folder, routes };
}

/** Makes `OWNER/REPO` as a local repository, and sends all of the machine's github.com addresses beside it. */
export async function createUpstream(machine: Machine, name: string) {
  const host = path.join(machine.root, 'github');
  const rule = `[url "file://${host}/"]\n\tinsteadOf = https://github.com/\n`;
  appendFileSync(path.join(machine.env.HOME, '.gitconfig'), rule);
  const folder = path.join(host, name);
  await machine.git('init', '--quiet', '--initial-branch=main', folder);
  const git = async (...args: string[]) => (await machine.git('-C', folder, ...args)).trim();

  /** Commits these files and whatever else is in the folder. Gives the commit. */
  async function commit(files = {}) {
    for (const [file, content] of Object.entries(files)) machine.write(path.join(folder, file), content);
    await git('add', '--all');
    await git('commit', '--quiet', '--allow-empty', '--message', 'Change');
    return git('rev-parse', 'HEAD');
  }
  return { folder, git, commit };
}

export const revisionFolder = (machine: Machine, digest: string) =>
  path.join(machine.home, 'revisions', digest.replace(':', '-'));

/** Expects a command to fail so, and to leave the installed packages and the stored files alone. Gives its receipt. */
export async function expectRefusal(machine: Machine, args: string[], exitCode: number, code: string) {
  const state = async () => ({
    installed: (await machine.ok(['plugins', 'list'])).plugins,
    files: ['revisions', 'scratch'].map((folder) => readdirSync(path.join(machine.home, folder))),
  });
  const before = await state();
  const { receipt, ...result } = await machine.json(args);
  expect([result.exitCode, receipt.error?.code], result.stdout).toEqual([exitCode, code]);
  expect(await state()).toEqual(before);
  return receipt;
}

/** Runs the installed greeter with a name that a shell would act on. */
export async function expectGreeting(machine: Machine) {
  allowUnconfinedCommands(machine);
  const inputs = JSON.stringify({ who: '; $(x)' });
  const { stdout } = await machine.ok(['plugins', 'run', 'greeter', 'greet', '--inputs', inputs]);
  expect(stdout).toBe('Welcome, ; $(x)\n');
}
