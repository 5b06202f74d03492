import { compile, type Bundle } from './compile.ts';

/** Bundles the code that runs in Temporal's sandbox, as one file. */
export function compileTemporalWorkflow(): Promise<Bundle> {
  return compile({
    input: { 'temporal-workflow': 'packages/temporal/src/workflow/main.ts' },
    platform: 'node',
    transform: { target: 'node20.19' },
    external: ['@temporalio/workflow'],
    output: { format: 'cjs', strict: true, comments: false },
  });
}
