import { spawnSync } from 'node:child_process';
import { stripVTControlCharacters } from 'node:util';
import { test } from 'vitest';
import { FARERO, watch, type CallOptions, type Machine } from './farero.ts';

const hasScript = spawnSync('script', ['--version'], { encoding: 'utf8' }).stdout?.includes('util-linux');

/** A test that needs a real terminal. */
export const terminalTest = test.extend({
  terminalCheck: [
    async ({ skip }, use) => {
      skip(!hasScript, 'needs `script` from util-linux, to make a terminal');
      await use(true);
    },
    { auto: true },
  ],
});

const quote = (word: string) => `'${word.replaceAll("'", "'\\''")}'`;

/** Runs farero on a pseudo-terminal. `after` is shell text to put after the command, such as a redirection. */
export function onTerminal(
  machine: Machine,
  args: string[],
  {
    columns = 100,
    rows = 30,
    env = {},
    after = '',
  }: CallOptions & { columns?: number; rows?: number; after?: string } = {},
) {
  const command = [process.execPath, FARERO, ...args].map(quote).join(' ');
  const shell = `stty cols ${columns} rows ${rows}; exec ${command} ${after}`;
  const child = machine.launch('script', ['--quiet', '--return', '--command', shell, '/dev/null'], {
    stdin: 'pipe',
    env: { TERM: 'xterm-256color', ...env },
  });
  return {
    sees: watch(child.stdout),
    type: (keys: string) => child.stdin.write(keys),
    /** Takes the terminal away, as closing its window does. */
    hangUp: () => child.kill('SIGKILL'),
    async ended() {
      const { exitCode, stdout: raw } = await child;
      return { exitCode, raw, text: stripVTControlCharacters(raw).replaceAll('\r\n', '\n') };
    },
  };
}

export function cursorIsShown(raw: string) {
  return raw.lastIndexOf('\x1b[?25h') > raw.lastIndexOf('\x1b[?25l');
}
