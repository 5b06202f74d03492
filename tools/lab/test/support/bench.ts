import { readdirSync, readFileSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import path from 'node:path';
import { createRepository, manifest } from '../../../../packages/cli/test/scenarios/support/team.ts';
import { createMachine, withReceipt } from '../../../../packages/cli/test/support/farero.ts';
import { labFolder, labNode } from '../../folders.ts';
import { startMockModel } from './mock-model.ts';

if (Object.keys(networkInterfaces()).some((name) => name !== 'lo')) {
  throw new Error('The lab runs only where there is no outside network. Start it with: npm run test:lab');
}

/** A new machine with a repository, on which each of `agents` is pointed at a mock model and added as a provider. */
export async function setUpBench(agents, { add = true } = {}) {
  const machine = createMachine();
  const { env } = machine;
  env.PATH = [path.join(labFolder, 'node_modules/.bin'), path.join(labNode, 'bin'), '/usr/bin', '/bin'].join(
    ':',
  );
  await createRepository(machine);

  const [mocks, providers] = [{}, {}];
  for (const agent of agents) {
    mocks[agent.name] = await startMockModel(agent.wire);
    // `shell` is what a user would export; `quiet` turns telemetry and updates off, for runs without a sandbox.
    const { shell, quiet } = agent.pointAt(mocks[agent.name].url, machine);
    Object.assign(env, shell);
    providers[agent.name] = { profile: agent.name, env: quiet };
  }
  machine.write(path.join(machine.home, 'settings.json'), { providers });
  if (add) for (const { name } of agents) await machine.ok(['providers', 'add', name]);

  function drive(args) {
    const child = machine.run(['--json', ...args]);
    const ended = Promise.resolve(child);
    const early = (role) =>
      ended.then(({ stdout, stderr }) =>
        Promise.reject(new Error(`No request from ${role}:\n${stdout}${stderr}`)),
      );
    return {
      kill: (signal) => child.kill(signal),
      ended,
      done: () => ended.then(withReceipt),
      /** Waits for the next request that a role's agent sends to its model. */
      next: (role, agent = agents[0]) => Promise.race([mocks[agent.name].next(role), early(role)]),
      /** Answers a request with a tool call, and waits for the request that brings its result. */
      use(request, tool, agent) {
        request.use(tool);
        return this.next(request.role, agent);
      },
    };
  }

  return {
    ...machine,
    mocks,
    drive,
    /** Starts a template of these roles. */
    start(roles, args = []) {
      const source = path.dirname(machine.write('../team/plugin.json', manifest(roles)));
      return drive(['workflows', 'start', 'team/go', '--from', source, ...args]);
    },
    read: (file) => readFileSync(path.resolve(machine.work, file), 'utf8'),
    /** The command lines of live processes that were started for this machine. */
    processes: () => readdirSync('/proc').flatMap((pid) => commandIfUnder(pid, machine.root)),
  };
}

/** The tool calls in the transcripts of the latest run. */
export async function calls(bench) {
  const { transcripts } = await bench.ok(['runs', 'transcript', 'last']);
  return transcripts.flatMap(({ entries }) => entries.filter(({ type }) => type === 'tool'));
}

function commandIfUnder(pid, folder) {
  try {
    const [environment, command] = ['environ', 'cmdline'].map((file) =>
      readFileSync(`/proc/${pid}/${file}`, 'utf8'),
    );
    return environment.includes(folder) ? [command.replaceAll('\0', ' ')] : [];
  } catch {
    return [];
  }
}
