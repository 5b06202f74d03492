import { createInterface } from 'node:readline/promises';
import { Stopped } from '../outcome.ts';
import { blank, type Block } from '../output/blocks.ts';
import { stderr } from '../output/channel.ts';

export function canPrompt(): boolean {
  return process.stdin.isTTY && stderr.isTerminal;
}

/** Asks until the answer is not blank. */
export async function askLine(request: Block[], signal?: AbortSignal): Promise<string> {
  let answer = await readLine(request, '> ', signal);
  while (answer.trim() === '') answer = await readLine([], '> ', signal);
  return answer;
}

/** Anything but yes is no. `question` must be our own text. */
export async function confirm(request: Block[], question: string, signal?: AbortSignal): Promise<boolean> {
  return /^y(es)?$/i.test((await readLine(request, `${question} [y/N] `, signal)).trim());
}

/** Says no if there is no terminal to ask at. `request` is shown even with `--yes`, so that a log has what was approved. */
export async function askApproval(request: Block[], question: string, yes?: boolean): Promise<boolean> {
  await stderr.print(request);
  return yes ?? (canPrompt() && confirm([], question));
}

/** Shows nothing of what is typed. */
export async function askSecret(request: Block[]): Promise<string> {
  // With no output it echoes nothing. It is made first, so that the terminal's own echo is off once the request shows.
  const terminal = createInterface({ input: process.stdin, terminal: true, historySize: 0 });
  const answer = new Promise<string>((resolve, reject) => {
    const stop = (): void => reject(new Stopped('SIGINT'));
    terminal.on('close', stop).on('error', stop).once('line', resolve);
  });
  const [secret] = await Promise.all([answer, stderr.print(request)]).finally(() => terminal.close());
  return secret;
}

/** Ctrl-C and Ctrl-D both close the prompt, and count as SIGINT. */
async function readLine(request: Block[], prompt: string, signal?: AbortSignal): Promise<string> {
  signal?.throwIfAborted();
  await stderr.print(request);
  const terminal = createInterface({ input: process.stdin, output: stderr.stream });
  try {
    return await new Promise<string>((resolve, reject) => {
      const stop = (): void => reject(new Stopped('SIGINT'));
      terminal.on('close', stop).on('error', stop).question(prompt, { signal }).then(resolve, reject);
    });
  } catch (error) {
    if (error instanceof Stopped) await stderr.print([blank]);
    throw error;
  } finally {
    terminal.close();
  }
}
