import { codeOf } from '@farero/base';
import type { ChildProcess } from 'node:child_process';

/** Its command is absolute, and its working folder is a real path. */
export interface Program {
  argv: string[];
  cwd: string;
  env: Record<string, string>;
}

/** A started wrapper that becomes the program once it is told to go. */
export interface Launch {
  child: ChildProcess;
  /** Resolves with whether the network is ready. The wrapper is not told to go before that. */
  isSetUp?: Promise<boolean>;
  /** Signals every process that can be found. Call it only after the wrapper has said that it is ready. */
  signalTree(signal: 'SIGTERM' | 'SIGKILL'): Promise<void>;
}

/** A pipe between the wrapper and the engine. It closes when the engine dies, however it dies. */
export const LIFELINE_FD = 3;

/**
 * A shell that says "ready", waits for "go" and becomes the program. If the engine has died by then, saying "ready"
 * fails and the program never starts.
 */
export function withStartGate(argv: string[], { beforeReady = ':', afterGo = ':' }): string[] {
  const script = [
    '[ -x "$1" ] || { echo "it is not visible inside the sandbox" >&2; exit 127; }',
    beforeReady,
    `echo >&${LIFELINE_FD} && read -r farero_go <&${LIFELINE_FD} || exit`,
    afterGo,
    `exec "$@" ${LIFELINE_FD}<&-`,
  ];
  return ['/bin/sh', '-c', script.join('\n'), 'farero', ...argv];
}

export function isRunning(child: ChildProcess): boolean {
  return child.exitCode === null && child.signalCode === null;
}

/** Signals a process, or a group by its negated id. One that has ended or is another user's is ignored. */
export function sendSignal(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch (error) {
    if (codeOf(error) !== 'ESRCH' && codeOf(error) !== 'EPERM') throw error;
  }
}
