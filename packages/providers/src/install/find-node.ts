import path from 'node:path';
import type { KnownAgent } from '@farero/agents';
import { FareroError } from '@farero/base';
import { baseEnvironment, findProgram, runProcess, withEnginePath } from '@farero/sandbox';

export interface NodeProgram {
  path: string;
  /** Such as `v24.1.0`. */
  version: string;
}

/** Finds a Node that is new enough for an agent: farero's own, or else the first on the PATH. */
export async function findNode({
  title,
  node: least = 0,
}: Pick<KnownAgent, 'title' | 'node'>): Promise<NodeProgram> {
  const isEnough = (version: string): boolean => Number.parseInt(version.slice(1), 10) >= least;
  if (isEnough(process.version)) return { path: process.execPath, version: process.version };

  for (const folder of (withEnginePath(process.env).PATH ?? '').split(path.delimiter)) {
    const command = findProgram('node', { PATH: folder });
    if (command === undefined || command === process.execPath) continue;
    const env = baseEnvironment(process.env);
    const { stdout } = await runProcess({ command, args: ['--version'], cwd: '/', env, timeoutMs: 10_000 });
    if (isEnough(stdout)) return { path: command, version: stdout.trim() };
  }
  throw new FareroError(
    'refused',
    'node-too-old',
    `${title} needs Node ${least} or later, and this is ${process.version}.`,
    {
      hint: `Install Node ${least} or later and put it anywhere on your PATH, outside the checkout. farero itself can stay on this one.`,
    },
  );
}
