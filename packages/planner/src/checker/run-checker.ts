import { fileURLToPath } from 'node:url';
import { pickVariables, runProcess } from '@farero/sandbox';
import type { Answer, Job } from './job.ts';

/** Each limit grows with the size of the document. */
const TIME_LIMIT_SECONDS = { least: 10, perMebibyte: 1 };
const HEAP_LIMIT_MIB = { least: 192, perMebibyte: 20 };

/**
 * Does a check in a process of its own, with limits on its time and memory. A small schema can ask for any amount of
 * either, and a worker thread that runs out of memory can take the whole engine with it.
 */
export async function runChecker<Asked extends Job>(
  job: Asked,
  document: Uint8Array = new Uint8Array(),
  signal?: AbortSignal,
): Promise<Answer<Asked['type']>> {
  const limitOf = ({ least, perMebibyte }: typeof TIME_LIMIT_SECONDS): number =>
    least + Math.round((perMebibyte * document.length) / 2 ** 20);
  const [seconds, mebibytes] = [limitOf(TIME_LIMIT_SECONDS), limitOf(HEAP_LIMIT_MIB)];
  const ended = await runProcess({
    command: process.execPath,
    args: [`--max-old-space-size=${mebibytes}`, fileURLToPath(new URL('./checker.js', import.meta.url))],
    cwd: '/',
    env: pickVariables(process.env, []),
    input: Buffer.concat([Buffer.from(`${JSON.stringify(job)}\n`), document]),
    timeoutMs: seconds * 1000,
    maxOutputBytes: Infinity,
    signal,
  });
  if (ended.code === 0) return JSON.parse(ended.stdout) as Answer<Asked['type']>;
  if (ended.timedOut)
    return { fault: `The check of the ${job.type} was stopped at its limit of ${seconds} seconds.` };
  // V8 aborts when its heap is full.
  if (ended.signal !== null)
    return { fault: `The check of the ${job.type} was stopped at its limit of ${mebibytes} MiB of memory.` };
  throw new Error(`The checker failed: ${ended.stderr}`);
}
