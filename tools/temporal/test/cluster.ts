import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:net';
import path from 'node:path';
import { createTeam } from '../../../packages/cli/test/scenarios/support/team.ts';
import { createMachine, watch } from '../../../packages/cli/test/support/farero.ts';
import manifest from '../../../packages/temporal/sdk/package.json' with { type: 'json' };
import { root } from '../../paths.mjs';
import { TEMPORAL } from '../install.ts';

export const SDK = path.join(root, 'packages/temporal/sdk');

export async function freePort() {
  const probe = createServer();
  await once(probe.listen(0, '127.0.0.1'), 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  return port;
}

/** Does what `farero temporal setup` does, with no registry. */
export function connect(machine, port) {
  mkdirSync(path.join(machine.home, 'temporal'), { recursive: true });
  symlinkSync(SDK, path.join(machine.home, 'temporal', manifest.dependencies['@temporalio/client']));
  machine.env.TEMPORAL_ADDRESS = `127.0.0.1:${port}`;
  return machine;
}

/** Pushes a machine's repository to a git server of its own. Gives a function that runs git there. */
export async function publish(machine) {
  const [folder, port] = [path.join(machine.root, 'remote.git'), await freePort()];
  await machine.git('init', '--bare', folder);
  const daemon = path.join((await machine.git('--exec-path')).trim(), 'git-daemon');
  const flags = `--listen=127.0.0.1 --port=${port} --export-all --enable=receive-pack --verbose`;
  await watch(machine.launch(daemon, [...flags.split(' '), `--base-path=${machine.root}`]).stderr)(/Ready/);
  await machine.git('remote', 'add', 'origin', `git://127.0.0.1:${port}/remote.git`);
  await machine.git('push', '--all', 'origin');
  return (...args) => machine.git('-C', folder, ...args);
}

/** A team whose package is in its pushed repository, and a Temporal server. Its `start` goes to that server. */
export async function createCluster({ serverSettings = [], ...options } = {}) {
  const team = await createTeam(options);
  const port = await freePort();
  const source = path.join(team.work, 'team');
  cpSync(team.source, source, { recursive: true });
  await team.git('add', '.');
  await team.git('commit', '-m', 'Add the package');

  let server;
  async function startServer() {
    const flags = `server start-dev --headless --ip 127.0.0.1 --port ${port} --log-level never`.split(' ');
    const settings = serverSettings.flatMap((setting) => ['--dynamic-config-value', setting]);
    const database = ['--db-filename', path.join(team.root, 'temporal.db')];
    server = team.launch(TEMPORAL, [...flags, ...database, ...settings], {
      env: { TEMPORAL_VERSION_CHECK_DISABLED: '1' },
    });
    await watch(server.stdout)(/Server:/);
  }
  const [remote] = await Promise.all([publish(team), startServer()]);

  /** Another computer, with the team's providers and git settings and nothing else. */
  function addMachine(settings) {
    const machine = connect(createMachine(), port);
    team.saveSettings(settings, machine.home);
    const gitSettings = path.join(team.env.HOME, '.gitconfig');
    if (existsSync(gitSettings)) cpSync(gitSettings, path.join(machine.env.HOME, '.gitconfig'));
    return machine;
  }

  async function addWorker({ settings, flags = [] } = {}) {
    const machine = addMachine(settings);
    const process = machine.run(['worker', ...flags]);
    const says = watch(process.stderr);
    let said = '';
    process.stderr.setMaxListeners(0).on('data', (chunk) => (said += chunk));
    /** Unlike `says`, this also finds text that was printed earlier. */
    const hasSaid = async (text) => {
      while (!said.includes(text)) await once(process.stderr, 'data');
    };
    await says(/is ready/);
    return { ...machine, says, hasSaid, end: (signal) => (process.kill(signal), process) };
  }

  return {
    ...connect(team, port),
    remote,
    addMachine,
    addWorker,
    start: (args = []) =>
      team.drive(['workflows', 'start', 'team/go', '--from', source, '--engine', 'temporal', ...args]),
    /** Waits for the next process of a role or a task, and for its turn. */
    async working(name) {
      const agent = await team.stage.agent(name);
      return Object.assign(agent, { prompt: await agent.turn() });
    },
    temporal: async (words) => (await team.launch(TEMPORAL, words.split(' '))).stdout,
    async restartServer() {
      server.kill('SIGKILL');
      await server;
      await startServer();
    },
  };
}
