import type { Duplex, Readable, Writable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { FareroError, messageOf, waitAtMost } from '@farero/base';
import type { Confinement } from '../confinement/confinement.ts';
import { prepareSeatbelt } from '../confinement/seatbelt.ts';
import { hasMounts } from '../platform.ts';
import { launchInGroup } from './launch-in-group.ts';
import { launchInNamespace } from './launch-in-namespace.ts';
import { isRunning, LIFELINE_FD, type Launch } from './launcher.ts';
import { relayOutput } from './relay-output.ts';
import { cannotStart, resolveProgram, type Command } from './resolve-program.ts';

export interface ProcessOptions extends Command {
  /** Without one, the process can do whatever the user can. */
  confinement?: Confinement;
  /** For a short, unconfined program that must not be cut off: it goes on to its end if the engine dies. */
  outlivesEngine?: boolean;
}

/** Under bubblewrap, death by a signal shows as it does in a shell: as the code 128 plus the signal's number. */
export interface ProcessExit {
  code: number | null;
  signal: NodeJS.Signals | null;
}

export interface RunningProcess {
  stdin: Writable;
  /** Read both outputs, or a talkative process blocks. They end soon after the process does. */
  stdout: Readable;
  stderr: Readable;
  /** Resolves when the program itself ends. Whatever it leaves running is killed. Never rejects. */
  exited: Promise<ProcessExit>;
  /** Sends SIGTERM, and SIGKILL to the whole tree once the program has ended or had a second to. */
  stop: () => Promise<void>;
}

const STOP_TIMEOUT_MS = 1000;

/** Starts a program in a session of its own, out of reach of the terminal's Ctrl-C. It dies with this process. */
export async function startProcess(options: ProcessOptions): Promise<RunningProcess> {
  const { network } = options.confinement ?? {};
  const closeNetwork = (): void => (network === 'open' ? undefined : network?.close());
  try {
    const running = await start(options);
    void running.exited.then(closeNetwork);
    return running;
  } catch (error) {
    closeNetwork();
    throw error;
  }
}

async function start(options: ProcessOptions): Promise<RunningProcess> {
  const launched = await launch(options);
  const [stdin, out, err] = launched.child.stdio as unknown as [Writable, Readable, Readable];
  const lifeline = launched.child.stdio[LIFELINE_FD] as Duplex;
  // Writing to a process that has ended breaks the pipe. `exited` is where that is reported.
  for (const pipe of [stdin, lifeline]) pipe.on('error', () => undefined);

  const ended = new Promise<ProcessExit>((resolve) => {
    launched.child.once('exit', (code, signal) => resolve({ code, signal }));
  });
  const [stdout, stderr] = [relayOutput(out, ended), relayOutput(err, ended)];
  // "Go" is sent early and waits in the pipe, so a busy engine does not delay the program.
  const goes = Promise.resolve(launched.isSetUp ?? true).then((isSetUp) => {
    if (isSetUp) lifeline.write('\n');
    return isSetUp;
  });
  if (!(await waitForReady(lifeline)) || !(await goes)) {
    lifeline.destroy();
    const reason = (await text(stderr)).trim() || 'it ended while being set up';
    throw cannotStart(options.command, reason, 'Check the sandbox with `farero doctor`.');
  }

  const exited = ended.then(async (exit) => {
    await launched.signalTree('SIGKILL');
    lifeline.destroy();
    return exit;
  });
  let stopping: Promise<void> | undefined;
  return { stdin, stdout, stderr, exited, stop: () => (stopping ??= stop(launched, exited)) };
}

async function launch(options: ProcessOptions): Promise<Launch> {
  const { command, confinement, outlivesEngine } = options;
  const program = resolveProgram(options, confinement?.mounts);
  try {
    if (confinement === undefined) return await launchInGroup(program, { outlivesEngine });
    if (hasMounts()) return await launchInNamespace(program, confinement);
    return await launchInGroup(program, {
      prefix: ['/usr/bin/sandbox-exec', ...prepareSeatbelt(confinement)],
    });
  } catch (error) {
    if (error instanceof FareroError) throw error;
    throw cannotStart(command, messageOf(error), 'Check its arguments and the limits of this machine.');
  }
}

function waitForReady(lifeline: Duplex): Promise<boolean> {
  return new Promise((resolve) => {
    lifeline.once('data', () => resolve(true)).once('close', () => resolve(false));
  });
}

async function stop(launched: Launch, exited: Promise<ProcessExit>): Promise<void> {
  // The ids of a process that ended long ago may belong to others by now.
  if (isRunning(launched.child)) await launched.signalTree('SIGTERM');
  if ((await waitAtMost(STOP_TIMEOUT_MS, exited)) === undefined) await launched.signalTree('SIGKILL');
  await exited;
}
