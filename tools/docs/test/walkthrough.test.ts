// Types a page's `sh` blocks into a new machine, in order. A `text` block is what the commands before it print.
import { chmodSync, cpSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { testInNamespace } from '../../../packages/cli/test/scenarios/support/namespace.ts';
import { createMachine, FARERO, watch, type Machine } from '../../../packages/cli/test/support/farero.ts';
import { onTerminal } from '../../../packages/cli/test/support/terminal.ts';
import { root } from '../../paths.mjs';
import { blocksOf, commandsOf } from './pages.ts';

const agent = path.join(import.meta.dirname, 'vendor-agent.mjs');

/** What is typed in place of the commands that would change this checkout, or fetch a vendor's agent. */
const STAND_INS = new Map([
  ['npm start', 'farero demo'],
  ['npm test', 'true'],
  ['npm install -g .', 'true'],
  ['farero providers add claude', `farero providers add claude -- node "${agent}" opus fable sonnet haiku`],
  ['farero providers add codex', `farero providers add codex -- node "${agent}" gpt-6.2-sol gpt-6-astra`],
]);

/** A clone of farero with the command on the PATH, and `path/to/repository` with a change to review. */
async function createNewcomer() {
  const machine = createMachine();
  chmodSync(
    machine.write('../bin/farero', `#!/bin/sh\nexec "${process.execPath}" "${FARERO}" "$@"\n`),
    0o755,
  );
  machine.env.PATH = `${path.join(machine.root, 'bin')}:${machine.env.PATH}`;
  cpSync(path.join(root, 'examples'), path.join(machine.work, 'examples'), { recursive: true });
  await machine.git('init', '--initial-branch=main', '.');
  await machine.git('init', '--initial-branch=main', 'path/to/repository');
  await machine.git('-C', 'path/to/repository', 'commit', '--allow-empty', '--message=Begin');
  machine.write('path/to/repository/app.js', 'debugger;\n');
  return machine;
}

/** Does with one command what its reader would, and gives the exit code and what it printed. */
async function type(machine: Machine, command: string, cwd: string) {
  if (command.startsWith('farero plugins install ')) {
    const terminal = onTerminal(machine, ['-C', cwd, ...command.split(' ').slice(1)]);
    await terminal.sees(/\[y\/N\]/);
    terminal.type('y\r');
    const { exitCode, text } = await terminal.ended();
    return { exitCode, stdout: text, stderr: text };
  }
  if (command === 'farero ui') {
    const server = machine.run(['ui'], { cwd });
    const [address] = await watch(server.stdout)(/http:\S+(?=\n)/);
    expect((await fetch(address)).status).toBe(200);
    server.kill('SIGINT');
    return server;
  }
  return machine.launch('sh', ['-c', STAND_INS.get(command) ?? command], { cwd });
}

/** Commits and durations differ from run to run, and so does the padding after them. */
const steady = (text: string) => text.replace(/\b[0-9a-f]{12}\b/g, 'ID').replace(/\b[\d.]+m?s\b */g, 'TIME ');

/** A `…` that ends a line stands for the rest of it, and for any lines after it. */
function expectShown(printed: string, shown: string) {
  let rest = `\n${steady(printed)}`;
  for (const part of steady(shown)
    .split(/(?:^| )…\n/m)
    .filter(Boolean)) {
    expect(rest).toContain(`\n${part}`);
    rest = rest.slice(rest.indexOf(`\n${part}`) + part.length);
  }
}

/** Gives the number of outputs that it compared. */
async function follow(machine: Machine, page: string) {
  let [cwd, printed, compared] = [machine.work, '', 0];
  for (const { language, code } of blocksOf(page)) {
    if (language !== 'sh') {
      expectShown(printed, code);
      compared += 1;
      continue;
    }
    printed = '';
    for (const command of commandsOf(code)) {
      const { exitCode, stdout, stderr } = await type(machine, command, cwd);
      expect(exitCode, `${command}\n${stderr}`).toBe(0);
      if (command.startsWith('cd ')) cwd = path.resolve(cwd, command.slice(3));
      printed += stdout;
    }
  }
  return compared;
}

testInNamespace("the README's commands work, and print what it shows", async () => {
  const machine = await createNewcomer();
  expect(await follow(machine, 'README.md')).toBeGreaterThan(0);
  expect(readFileSync(path.join(machine.work, 'path/to/repository/app.js'), 'utf8')).toBe('');
});

testInNamespace('so do those of the getting started page', async () => {
  const machine = await createNewcomer();
  expect(await follow(machine, 'docs/getting-started.md')).toBeGreaterThan(0);
  const review = readFileSync(path.join(machine.env.HOME, 'review.md'), 'utf8');
  expect(review).toBe('Reviewed on sonnet.\n');
  expect(readFileSync(path.join(machine.work, 'path/to/repository/app.js'), 'utf8')).not.toContain(
    'debugger',
  );
});
