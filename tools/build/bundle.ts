// Usage: bundle.ts [--release]
import { execFileSync } from 'node:child_process';
import { rm } from 'node:fs/promises';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { dist, root } from '../paths.mjs';
import { compile } from './compile.ts';
import { compileConsolePage } from './console-page.ts';
import { bundles } from './entries.ts';
import { launchFiles } from './launchers.ts';
import { publish, type DistFile } from './publish.ts';
import { digestSources, writeStamp } from './stamp.mjs';
import { compileTemporalWorkflow } from './temporal-workflow.ts';

const { release } = parseArgs({ options: { release: { type: 'boolean', default: false } } }).values;

const sources = digestSources(root);
const [workflow, ...built] = await Promise.all([
  compileTemporalWorkflow(),
  compileConsolePage(),
  ...bundles.map((input) => compile(input)),
]);
const parts = [
  ...built.flatMap(({ chunks }) => chunks),
  ...workflow,
  ...launchFiles(),
  ...(release ? await releaseFiles(built.flatMap(({ inputs }) => inputs)) : []),
];
const entries = built.flatMap((bundle) => bundle.entries);

// Only a release removes old chunks: a process started from an earlier build may yet load them.
if (release) await rm(dist, { recursive: true, force: true });
await publish(parts);
await publish(entries);
execFileSync(process.execPath, [path.join(dist, 'precompile.cjs')]);
writeStamp(root, { sources, release, files: [...parts, ...entries] });

/** Loaded on demand, because the type checker is slow to start. */
async function releaseFiles(bundled: string[]): Promise<DistFile[]> {
  const { bundleDeclarations } = await import('./declarations.ts');
  const { licenceNotices } = await import('./notices.ts');
  const declarations = await bundleDeclarations();
  return [
    { name: 'index.d.ts', text: declarations.text },
    { name: 'THIRD-PARTY-NOTICES.txt', text: await licenceNotices([...bundled, ...declarations.inputs]) },
  ];
}
