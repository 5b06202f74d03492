import assert from 'node:assert/strict';
import path from 'node:path';
import type { Site } from '../harness/site.ts';
import type { Order, Result } from './program.ts';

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
  site: Site,
  program: string,
  order: Order,
  folder = site.folder('sample'),
): Sample & Result {
  return runProgram(site, [program, folder, JSON.stringify(order)], order.synchronous ?? 'FULL') as Sample &
    Result;
}

export function runLangGraph(site: Site, count: number, synchronous: Synchronous): Sample {
  const args = [path.join(PEERS, 'langgraph.mjs'), site.folder('sample'), String(count), synchronous];
  return runProgram(site, args, synchronous);
}

/** Mastra sets the pragma itself. */
export function runMastra(site: Site, count: number, form: 'steps' | 'loop'): Sample {
  return runProgram(
    site,
    [path.join(PEERS, 'mastra.mjs'), site.folder('sample'), String(count), form],
    'NORMAL',
  );
}

/** Each program checks its own work, and prints its time and the pragma that it read back. */
function runProgram(site: Site, args: string[], synchronous: Synchronous): Sample {
  const { stdout, mb } = site.weigh(args, { env: NO_TELEMETRY });
  const result = JSON.parse(stdout) as Pick<Result, 'ms' | 'synchronous'>;
  assert.equal(result.synchronous, PRAGMA_VALUES[synchronous], `${args.join(' ')} was not ${synchronous}`);
  return { ...result, mb };
}
