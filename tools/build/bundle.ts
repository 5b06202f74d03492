// Usage: bundle.ts [--release | ENTRY...]
import { rm } from 'node:fs/promises';
import { parseArgs } from 'node:util';
import { dist, root } from '../paths.mjs';
import { compile } from './compile.ts';
import { compileConsolePage } from './console-page.ts';
import { selectEntries } from './entries.ts';
import { publish, type DistFile } from './publish.ts';
import { digestSources, writeStamp } from './stamp.mjs';
import { compileTemporalWorkflow } from './temporal-workflow.ts';

const { values, positionals } = parseArgs({
  options: { release: { type: 'boolean', default: false } },
  allowPositionals: true,
});
const { release } = values;

const sources = digestSources(root);
const [{ chunks, entries, inputs }, page, workflow] = await Promise.all([
  compile(selectEntries(positionals)),
  compileConsolePage(),
  compileTemporalWorkflow(),
]);
const extras = [
  ...page.entries,
  ...workflow,
  ...(release ? await releaseFiles([...inputs, ...page.inputs]) : []),
];

// Only a release removes old chunks: a process started from an earlier build may yet import them.
if (release) await rm(dist, { recursive: true, force: true });
await publish([...chunks, ...extras]);
await publish(entries);
if (positionals.length === 0) {
  writeStamp(root, { sources, release, files: [...chunks, ...extras, ...entries] });
}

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
