import { execFile } from 'node:child_process';
import type { Action, Turn } from '../shared/turn.ts';
import type { RunStep } from './script.schema.ts';

const MAX_OUTPUT_BYTES = 16 * 1024 * 1024;

type Ran = { exitCode: number; stdout: string; stderr: string } | { error: string };

/** Runs a program in the workspace, with no shell. However it ends, the script goes on. */
export function runCommand(turn: Turn, { run: command, ask = false }: RunStep): Promise<Ran> {
  const action: Action = { title: command.join(' '), kind: 'execute', rawInput: { command } };
  return turn.showAsToolCall(action, async (id) => {
    if (ask && !(await turn.isPermitted(id, action))) return { error: 'Permission was refused.' };
    return execute(command, turn);
  });
}

function execute([program = '', ...args]: string[], { cwd, signal }: Turn): Promise<Ran> {
  return new Promise((resolve) => {
    const child = execFile(
      program,
      args,
      { cwd, signal, maxBuffer: MAX_OUTPUT_BYTES },
      (error, stdout, stderr) => {
        if (error === null) resolve({ exitCode: 0, stdout, stderr });
        else if (typeof error.code === 'number') resolve({ exitCode: error.code, stdout, stderr });
        else resolve({ error: error.message });
      },
    );
    child.stdin?.end();
  });
}
