import { chmodSync, mkdirSync, statSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { createMachine } from '../../../../packages/cli/test/support/farero.ts';
import { alone } from '../../../../packages/cli/test/support/team.ts';
import { installOldBubblewrap } from '../../../testing/old-bubblewrap.ts';
import { toolchainsFolder } from '../../folders.ts';
import { openRegistry } from './registry.ts';

/** It lies beside each registry's address in the person's settings. */
export const TOKEN = 'dummy-registry-token';

export const MODES = [
  ['with overlays', true],
  ['without overlays', false],
];

const role = (more = {}) => ({ instructions: 'Work.', models: [{ model: 'm' }], ...more });
const TEAM = {
  $schema: 'https://agent-plugins.org/schemas/1.0.0/plugin.schema.json',
  name: 'team',
  extensions: {
    'ai.farero': {
      version: '0.1',
      roles: { writer: role({ delegation: true }), reader: role({ readOnly: true }) },
      workflows: {
        write: { roles: ['writer', 'reader'], objective: 'Change it.' },
        read: { roles: ['reader'], objective: 'Test it.' },
      },
    },
  },
};

/** The steps that run a script and report its exit code, then all that it printed. */
export const shell = (script) => ({ run: ['sh', '-ec', `exec 2>&1; ${script}`] });
export const sayResult = { say: 'exit {{result.exitCode}}\n{{result.stdout}}' };

/** Someone with a HOME for their tools, a checkout in it, and a registry on loopback. */
export async function createPerson({ overlays }) {
  const machine = createMachine();
  const { env } = machine;
  const home = env.HOME;
  const checkout = path.join(home, 'code/project');
  mkdirSync(checkout, { recursive: true });
  // No tool of the machine may stand in for one in HOME.
  env.PATH = '/usr/bin:/bin';
  const inHome = (name) => path.join(home, name);

  /** Writes files by their paths in `folder`. One that starts with `#!` is made executable. */
  function write(files, folder = home) {
    for (const [name, content] of Object.entries(files)) {
      const file = machine.write(path.join(folder, name), content);
      if (String(content).startsWith('#!')) chmodSync(file, 0o755);
    }
  }

  /** Runs a script in the checkout, outside any sandbox. */
  async function sh(script) {
    const { failed, stdout } = await machine.launch('sh', ['-ec', `exec 2>&1; ${script}`], { cwd: checkout });
    if (failed) throw new Error(`${script}\n${stdout}`);
    return stdout;
  }

  /** Copies part of an installed toolchain into HOME, by hard links if it can. */
  async function install(source, name) {
    const [from, to] = [path.join(toolchainsFolder, source), inHome(name)];
    mkdirSync(path.dirname(to), { recursive: true });
    await sh(`cp -a${statSync(from).dev === statSync(home).dev ? 'l' : ''} '${from}' '${to}'`);
  }

  function link(name, target) {
    mkdirSync(path.dirname(inHome(name)), { recursive: true });
    symlinkSync(inHome(target), inHome(name));
  }

  const addToPath = (name) => (env.PATH = `${inHome(name)}:${env.PATH}`);

  /** Runs `team/read` or `team/write` with these steps. Gives the receipt's `run`. */
  async function start(workflow, roles, flags = []) {
    const script = machine.write('script.json', {
      roles: { ...roles, writer: [alone, ...(roles.writer ?? [])] },
    });
    const args = ['workflows', 'start', `team/${workflow}`, '--from', team, '--simulate', script];
    const { receipt } = await machine.json([...args, '--sandbox', 'required', ...flags], { cwd: checkout });
    if (receipt.error) throw new Error(JSON.stringify(receipt, undefined, 2));
    return receipt.run;
  }

  const team = path.dirname(machine.write('team/plugin.json', TEAM));
  write({
    '.gitconfig': '[user]\nname = Test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n',
  });
  if (!overlays) {
    mkdirSync(inHome('old-bubblewrap'));
    installOldBubblewrap(inHome('old-bubblewrap'));
    addToPath('old-bubblewrap');
  }
  const registry = await openRegistry();
  return { env, home, checkout, team, registry, write, sh, install, link, addToPath, start };
}
