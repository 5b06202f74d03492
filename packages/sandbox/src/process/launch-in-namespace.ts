import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Duplex } from 'node:stream';
import { text } from 'node:stream/consumers';
import { FareroError, shellWord } from '@farero/base';
import { prepareBubblewrap } from '../confinement/bubblewrap.ts';
import type { Confinement } from '../confinement/confinement.ts';
import { findEngineProgram } from './engine-path.ts';
import { maskInherited } from './inherited-descriptors.ts';
import { withStartGate, isRunning, LIFELINE_FD, sendSignal, type Launch, type Program } from './launcher.ts';

const OPTIONS_FD = 4;
const INFO_FD = 5;
const WATCHDOG_FD = 6;
/** Node's IPC channel, over which the network's helper passes sockets out. */
const CHANNEL_FD = 7;

/**
 * Becomes bwrap, and leaves a shell that kills the process group when `WATCHDOG_FD` closes. Without it, an engine that
 * died while bwrap was starting would leave the namespace's first process waiting for ever.
 */
const WATCHDOG = [
  `( { read -r farero_end <&${WATCHDOG_FD}; kill -KILL 0; } >/dev/null 2>&1 ${LIFELINE_FD}<&- ${OPTIONS_FD}<&- ${INFO_FD}<&- ${CHANNEL_FD}<&- & )`,
  `exec "$@" ${WATCHDOG_FD}<&-`,
].join('\n');

/** Runs a program under bubblewrap, in a pid namespace: when its first process ends, the kernel ends the rest. */
export async function launchInNamespace(
  { argv, cwd, env }: Program,
  confinement: Confinement,
): Promise<Launch> {
  const network = confinement.network === 'open' ? undefined : confinement.network;
  // Variables go by pipe: argv would show secrets, and in bwrap's own environment LD_PRELOAD would act unconfined.
  const options = [
    ...prepareBubblewrap(confinement),
    ...['--chdir', cwd, '--info-fd', String(INFO_FD)],
    ...['--unsetenv', 'NODE_CHANNEL_FD', '--unsetenv', 'NODE_CHANNEL_SERIALIZATION_MODE'],
    ...Object.entries(env).flatMap(([name, value]) => ['--setenv', name, value]),
  ];
  const gate = withStartGate(argv, { beforeReady: network && inBackground(network.helper.argv) });
  const bwrap = [findBubblewrap(), '--args', String(OPTIONS_FD), '--', ...gate];
  const child = spawn('/bin/sh', ['-c', WATCHDOG, 'farero', ...bwrap], {
    cwd: '/',
    env: {},
    detached: true,
    stdio: maskInherited([...Array<'pipe'>(CHANNEL_FD).fill('pipe'), ...(network ? (['ipc'] as const) : [])]),
  });
  const isSetUp = network?.attach(child);
  await once(child, 'spawn');
  const pipe = (fd: number): Duplex => child.stdio.at(fd) as Duplex;
  child.once('exit', () => pipe(WATCHDOG_FD).destroy());
  // If bwrap fails early, both pipes break. Its stderr gives the reason.
  pipe(OPTIONS_FD)
    .on('error', () => undefined)
    .end(options.map((option) => `${option}\0`).join(''))
    .resume();
  const info = text(pipe(INFO_FD)).catch(() => '');

  return {
    child,
    isSetUp,
    async signalTree(signal) {
      const { 'child-pid': firstProcess } = JSON.parse(await info) as { 'child-pid': number };
      // The first process leads the program's group, and ignores SIGTERM, so the program has time to clean up.
      if (isRunning(child)) sendSignal(-firstProcess, signal);
    },
  };
}

/** Shell lines that start the network's helper, then close its channel so that the program does not inherit it. */
function inBackground(helper: string[]): string {
  const command = ['/usr/bin/env', '-i', `NODE_CHANNEL_FD=${CHANNEL_FD}`, ...helper].map(shellWord).join(' ');
  return `( cd /; ${command} >/dev/null ${LIFELINE_FD}<&- & )\nexec ${CHANNEL_FD}<&-`;
}

function findBubblewrap(): string {
  const path = findEngineProgram('bwrap', process.env);
  if (path !== undefined) return path;
  throw new FareroError('refused', 'sandbox-missing', 'bubblewrap (bwrap) is not on PATH.', {
    hint: 'Install it, for example with `apt install bubblewrap` or `dnf install bubblewrap`.',
  });
}
