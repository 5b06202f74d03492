import assert from 'node:assert/strict';
import path from 'node:path';
import type { BenchFolder } from '../harness/bench-folder.ts';
import type { ProgramOptions, Result } from './program.ts';

export type Synchronous = 'NORMAL' | 'FULL';

export interface Sample {
  ms: number;
  /** The peak of the whole process. */
  mb: number;
}

export const PEERS = path.join(import.meta.dirname, '../peers');

const PRAGMA_VALUES = { NORMAL: 1, FULL: 2 };

const NO_TELEMETRY = {
  DO_NOT_TRACK: '1',
  MASTRA_TELEMETRY_DISABLED: '1',
  LANGSMITH_TRACING: 'false',
  LANGCHAIN_TRACING_V2: 'false',
  OTEL_SDK_DISABLED: 'true',
};

/** Runs the bundled engine. Its home is `home` in `folder`. */
export function runEngine(
  bench: BenchFolder,
  program: string,
  options: ProgramOptions,
  folder = bench.folder('sample'),
): Sample & Result {
  return runProgram(
    bench,
    [program, folder, JSON.stringify(options)],
    options.synchronous ?? 'FULL',
  ) as Sample & Result;
}

export function runLangGraph(bench: BenchFolder, count: number, synchronous: Synchronous): Sample {
  const args = [path.join(PEERS, 'langgraph.mjs'), bench.folder('sample'), String(count), synchronous];
  return runProgram(bench, args, synchronous);
}

/** Mastra sets the pragma itself. */
export function runMastra(bench: BenchFolder, count: number, form: 'steps' | 'loop'): Sample {
  return runProgram(
    bench,
    [path.join(PEERS, 'mastra.mjs'), bench.folder('sample'), String(count), form],
    'NORMAL',
  );
}

/** Each program checks its own work, and prints its time and the pragma that it read back. */
function runProgram(bench: BenchFolder, args: string[], synchronous: Synchronous): Sample {
  const { stdout, mb } = bench.measureMemory(args, { env: NO_TELEMETRY });
  const result = JSON.parse(stdout) as Pick<Result, 'ms' | 'synchronous'>;
  assert.equal(result.synchronous, PRAGMA_VALUES[synchronous], `${args.join(' ')} was not ${synchronous}`);
  return { ...result, mb };
}
