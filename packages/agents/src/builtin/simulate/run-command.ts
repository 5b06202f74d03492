import type { Action, Turn } from '../shared/turn.ts';
import type { RunStep } from './script.schema.ts';

const MAX_OUTPUT_BYTES = 16 * 1024 * 1024;

type CommandResult = { exitCode: number; stdout: string; stderr: string } | { error: string };

/** Runs a program in the workspace, with no shell. However it ends, the script goes on. */
export function runCommand(turn: Turn, { run: command, ask = false }: RunStep): Promise<CommandResult> {
  const action: Action = { title: command.join(' '), kind: 'execute', rawInput: { command } };
  return turn.showAsToolCall(action, async (id) => {
    if (ask && !(await turn.isPermitted(id, action))) return { error: 'Permission was refused.' };
    return execute(command, turn);
  });
}

async function execute([program = '', ...args]: string[], { cwd, signal }: Turn): Promise<CommandResult> {
  const { execa } = await import('execa');
  const child = execa(program, args, {
    cwd,
    cancelSignal: signal,
    input: '',
    encoding: 'buffer',
    maxBuffer: MAX_OUTPUT_BYTES,
    stripFinalNewline: false,
    reject: false,
  });
  // At the limit on output, execa only closes the pipe, which a program can ignore.
  for (const output of [child.stdout, child.stderr])
    output.once('close', () => output.readableEnded || child.kill());
  const result = await child;
  const { exitCode, stdout, stderr } = result;
  if (exitCode === undefined || result.isMaxBuffer) return { error: String(result.shortMessage) };
  return { exitCode, stdout: Buffer.from(stdout).toString(), stderr: Buffer.from(stderr).toString() };
}
