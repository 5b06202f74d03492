import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { hasSandbox } from '../../../../tools/testing/sandbox.ts';
import { Queue } from '../scenarios/support/queue.ts';
import { createMachine, type Machine } from './farero.ts';
import { writeTeam } from './team.ts';

export const KEY = 'sk-MARKED"7f3a\\é/9c1d-MARKED';

/** A command that runs the code which it is given, and gets `rest` and the package's `depth` as arguments. */
export const evaluate = (more = {}) => ({
  runtime: 'node',
  entry: './evaluate.cjs',
  workspace: 'required',
  inputs: { code: { type: 'string', required: true, maxLength: 4000 } },
  argv: [{ input: 'code' }, { config: 'depth' }],
  ...more,
});

/** Declarations for a package that also has the file which `writeEvaluator` writes. */
export const COMMANDS = {
  config: { depth: { type: 'integer', minimum: 1, maximum: 9, default: 2 } },
  credentials: { token: { required: true, maxBytes: 64 }, spare: {} },
  commands: {
    edit: evaluate(),
    look: evaluate({ readOnly: true }),
    keyed: evaluate({
      readOnly: true,
      stdin: { credentials: ['token', 'spare'] },
      limits: { outputBytes: 4000 },
    }),
  },
};

export function writeEvaluator({ write }: Machine, folder: string) {
  write(path.join(folder, 'evaluate.cjs'), `const fs = require('fs'); eval(process.argv[2]);`);
}

/** Where there is no sandbox, a command runs outside a run only if the settings allow that. */
export function allowUnconfinedCommands({ home, write }: Machine) {
  if (!hasSandbox) write(path.join(home, 'settings.json'), { sandbox: 'auto' });
}

/** A machine with the package `team` installed. `code` runs JavaScript as one of its commands. */
export async function withCommands(extension = {}, files = {}) {
  const machine = createMachine();
  allowUnconfinedCommands(machine);
  const commands = { ...COMMANDS.commands, ...extension.commands };
  const source = writeTeam(machine, { extension: { ...COMMANDS, ...extension, commands } });
  writeEvaluator(machine, source);
  for (const [file, text] of Object.entries(files)) machine.write(path.join(source, file), text);
  await machine.ok(['plugins', 'install', source, '--yes']);
  const words = (name, inputs) => ['plugins', 'run', 'team', name, '--inputs', JSON.stringify(inputs)];
  const call = (name, inputs = {}, options?) => machine.json(words(name, inputs), options);
  return { ...machine, source, words, call, code: (name, code, options?) => call(name, { code }, options) };
}

/** `code` makes a process report to the test, and live until it is let go. */
export async function openLeash() {
  const [arrivals, sockets] = [new Queue(), []];
  const server = createServer((socket) => {
    sockets.push(socket.on('error', () => {}).resume());
    arrivals.push({ letGo: () => socket.end(), gone: new Promise((resolve) => socket.on('close', resolve)) });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  const code = `require('net').connect(${server.address().port}, '127.0.0.1').resume()`;
  return { code, next: () => arrivals.take(), count: () => sockets.length };
}

/** The files under a folder that hold the text, by their path from there. */
export function filesHolding(folder: string, text: string) {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => path.join(entry.parentPath, entry.name))
    .filter((file) => readFileSync(file).includes(text))
    .map((file) => path.relative(folder, file));
}
