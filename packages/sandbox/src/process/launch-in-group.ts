import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { descendantsOf } from './descendants.ts';
import { withStartGate, isRunning, LIFELINE_FD, sendSignal, type Launch, type Program } from './launcher.ts';

/**
 * A shell that kills the process group when the lifeline ends. It is forked twice, so that the program does not
 * find a child that it never made.
 */
const WATCHDOG = `( trap '' TERM; { read -r farero_end <&${LIFELINE_FD}; kill -KILL 0; } >/dev/null 2>&1 & )`;

/** Runs a program in a process group of its own, for when there is no pid namespace. `prefix` may confine it. */
export async function launchInGroup(
  { argv, cwd, env }: Program,
  { prefix = [], outlivesEngine }: { prefix?: string[]; outlivesEngine?: boolean },
): Promise<Launch> {
  const [command = '', ...args] = [
    ...prefix,
    ...withStartGate(argv, { afterGo: outlivesEngine ? undefined : WATCHDOG }),
  ];
  const child = spawn(command, args, { cwd, env, detached: true, stdio: ['pipe', 'pipe', 'pipe', 'pipe'] });
  await once(child, 'spawn');
  // Kept between signals, since a process that has left the group cannot be found once its parent has ended.
  const descendants = new Set<number>();

  return {
    child,
    async signalTree(signal) {
      if (child.pid === undefined) return;
      if (isRunning(child)) {
        for (const pid of await descendantsOf(child.pid)) descendants.add(pid);
      }
      sendSignal(-child.pid, signal);
      if (signal === 'SIGKILL') for (const pid of descendants) sendSignal(pid, signal);
    },
  };
}
