import { build } from 'esbuild';
import { root } from '../paths.mjs';
import type { DistFile } from './publish.ts';

/** The code that runs in Temporal's sandbox, in one file. Its libraries are in the main bundle too. */
export async function compileTemporalWorkflow(): Promise<DistFile[]> {
  const { outputFiles } = await build({
    absWorkingDir: root,
    entryPoints: ['packages/temporal/src/workflow/main.ts'],
    bundle: true,
    format: 'cjs',
    platform: 'node',
    target: 'node20.19',
    external: ['@temporalio/workflow'],
    legalComments: 'none',
    write: false,
  });
  return outputFiles.map(({ text }) => ({ name: 'temporal-workflow.js', text }));
}
