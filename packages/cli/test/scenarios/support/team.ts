import path from 'node:path';
import { test } from 'vitest';
import { hasSandbox } from '../../../../../tools/testing/sandbox.ts';
import { createMachine, withReceipt } from '../../support/farero.ts';
import { openStage } from './stage.ts';

/** `test`, for what only a sandbox can do. */
export const testSandboxed = test.runIf(hasSandbox);
/** Values of `--sandbox` that give each level which this machine has. */
export const SANDBOX_MODES = hasSandbox ? ['required', 'off'] : ['off'];

export const models = (...ids) => ids.map((model) => ({ model }));

export const PANEL = {
  lead: { instructions: 'Lead the review.', models: models('m1') },
  reviewer: { instructions: 'Find defects.', readOnly: true, models: models('m2') },
  skeptic: {
    instructions: 'Doubt it.',
    readOnly: true,
    models: models('m3'),
    requires: { independentFrom: ['reviewer'] },
  },
};

/** The manifest of a package `team`, whose template `go` lists `listed`, or else every role. */
export function manifest(
  roles,
  { name = 'team', listed = Object.keys(roles), version = '1.0.0', ...extension } = {},
) {
  const workflows = { go: { title: 'Go', roles: listed, objective: 'Review the change.' } };
  return {
    $schema: 'https://agent-plugins.org/schemas/1.0.0/plugin.schema.json',
    name,
    version,
    extensions: { 'ai.farero': { version: '0.1', roles, workflows, ...extension } },
  };
}

/** A machine with a repository on a branch, the package `team` in a folder, and puppets as the provider `stage`. */
export async function createTeam({
  roles = PANEL,
  extension,
  repository = true,
  stage: stageOptions,
  settings,
} = {}) {
  const machine = createMachine();
  const stage = await openStage(stageOptions);
  const source = path.dirname(machine.write('../team/plugin.json', manifest(roles, extension)));
  const saveSettings = (more, home = machine.home) =>
    machine.write(path.join(home, 'settings.json'), {
      sandbox: SANDBOX_MODES[0],
      providers: { stage: stage.provider },
      ...more,
    });
  saveSettings(settings);
  if (repository) await createRepository(machine);

  /** Runs a command that drives a run. `done` gives its exit code and receipt. */
  function drive(args, options) {
    const child = machine.run(['--json', ...args], options);
    const ended = Promise.resolve(child);
    const early = (name) =>
      ended.then(({ stdout, stderr }) => Promise.reject(new Error(`No ${name} came:\n${stdout}${stderr}`)));
    return {
      kill: (signal) => child.kill(signal),
      ended,
      done: () => ended.then(withReceipt),
      /** Waits for the next process of a role or task. */
      agent: (name) => Promise.race([stage.agent(name), early(name)]),
      /** The same, and for its turn to begin. The prompt is left in `prompt`. */
      async working(name) {
        const agent = await this.agent(name);
        agent.prompt = await Promise.race([agent.turn(), early(`turn of ${name}`)]);
        return agent;
      },
    };
  }

  return {
    ...machine,
    stage,
    source,
    saveSettings,
    drive,
    start: (args = [], options) =>
      drive(['workflows', 'start', 'team/go', '--from', source, ...args], options),
    show: async (options) => (await machine.ok(['runs', 'show', 'last'], options)).run,
  };
}

export async function createRepository({ git, write }) {
  await git('init', '--initial-branch=main');
  write('.gitignore', 'ignored.log\n');
  write('app.js', 'one\n');
  await git('add', '.');
  await git('commit', '-m', 'Begin');
  await git('switch', '-c', 'change');
  write('app.js', 'one\ntwo\n');
  await git('commit', '-am', 'Add a line');
}

/** Waits with `list_delegations` until `count` children have ended, and gives them by task. */
export async function collect(agent, count) {
  const ended = {};
  while (Object.keys(ended).length < count) {
    const { delegations } = await agent.call('list_delegations', { wait: true });
    for (const child of delegations) if (child.report !== undefined) ended[child.task] = child;
  }
  return ended;
}
