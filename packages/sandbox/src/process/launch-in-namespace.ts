import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Duplex } from 'node:stream';
import { text } from 'node:stream/consumers';
import { FareroError } from '@farero/base';
import { bubblewrapOptions } from '../confinement/bubblewrap.ts';
import type { Confinement } from '../confinement/confinement.ts';
import { findProgram } from './find-program.ts';
import { gated, isRunning, LIFELINE_FD, type Launch, type Program } from './launcher.ts';
import { sendSignal } from './send-signal.ts';

const OPTIONS_FD = 4;
const INFO_FD = 5;
const KEEPER_FD = 6;

/**
 * Becomes bwrap, leaving a shell that kills its process group when the keeper's pipe ends. If the engine dies while
 * bwrap is starting, the namespace's first process waits for its dead parent for ever, and is still in that group.
 */
const KEEPER = [
  `( { read -r farero_end <&${KEEPER_FD}; kill -KILL 0; } >/dev/null 2>&1 ${LIFELINE_FD}<&- ${OPTIONS_FD}<&- ${INFO_FD}<&- & )`,
  `exec "$@" ${KEEPER_FD}<&-`,
].join('\n');

/** Runs a program under bubblewrap, in a pid namespace: when its first process ends, the kernel ends the rest. */
export async function launchInNamespace(
  { argv, cwd, env }: Program,
  confinement: Confinement,
): Promise<Launch> {
  // Variables go by pipe: argv would show secrets, and in bwrap's own environment LD_PRELOAD would act unconfined.
  const options = [
    ...bubblewrapOptions(confinement),
    ...['--chdir', cwd, '--info-fd', String(INFO_FD)],
    ...Object.entries(env).flatMap(([name, value]) => ['--setenv', name, value]),
  ];
  const bwrap = [findBubblewrap(), '--args', String(OPTIONS_FD), '--', ...gated(argv)];
  const child = spawn('/bin/sh', ['-c', KEEPER, 'farero', ...bwrap], {
    cwd: '/',
    env: {},
    detached: true,
    stdio: Array<'pipe'>(KEEPER_FD + 1).fill('pipe'),
  });
  await once(child, 'spawn');
  const pipe = (fd: number): Duplex => child.stdio.at(fd) as Duplex;
  child.once('exit', () => pipe(KEEPER_FD).destroy());
  // If bwrap fails early, both pipes break. Its stderr gives the reason.
  pipe(OPTIONS_FD)
    .on('error', () => undefined)
    .end(options.map((option) => `${option}\0`).join(''))
    .resume();
  const info = text(pipe(INFO_FD)).catch(() => '');

  return {
    child,
    async signalTree(signal) {
      const { 'child-pid': firstProcess } = JSON.parse(await info) as { 'child-pid': number };
      // The first process leads the program's group. It ignores SIGTERM, which leaves the program its grace.
      if (isRunning(child)) sendSignal(-firstProcess, signal);
    },
  };
}

function findBubblewrap(): string {
  const path = findProgram('bwrap', process.env);
  if (path !== undefined) return path;
  throw new FareroError('refused', 'sandbox-missing', 'bubblewrap (bwrap) is not on PATH.', {
    hint: 'Install it, for example with `apt install bubblewrap` or `dnf install bubblewrap`.',
  });
}
