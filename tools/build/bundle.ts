// Usage: bundle.ts [--release]
import { rm } from 'node:fs/promises';
import { parseArgs } from 'node:util';
import { execaNode } from 'execa';
import { dist, root } from '../paths.mjs';
import { compileConsolePage } from './console-page.ts';
import { copyDriverSource } from './driver-source.ts';
import { programs } from './entries.ts';
import { licenceNotices } from './notices.ts';
import { compilePrograms } from './programs.ts';
import { writeDist } from './write-dist.ts';
import { digestSources, writeStamp } from './stamp.mjs';
import { compileTemporalWorkflow } from './temporal-workflow.ts';

const { release } = parseArgs({ options: { release: { type: 'boolean', default: false } } }).values;

const sources = digestSources(root);
const bundles = await Promise.all([
  compilePrograms(programs),
  compileConsolePage(),
  compileTemporalWorkflow(),
  // Loaded on demand, because it loads the type checker.
  ...(release ? [(await import('./declarations.ts')).compileDeclarations()] : []),
]);
const chunks = bundles.flatMap((bundle) => bundle.chunks);
const entries = bundles.flatMap((bundle) => bundle.entries);

if (release) {
  const text = await licenceNotices(bundles.flatMap(({ inputs }) => inputs));
  chunks.push({ name: 'THIRD-PARTY-NOTICES.txt', text });
  // Other builds keep old chunks, because a process started from an earlier build may still load them.
  await rm(dist, { recursive: true, force: true });
  await copyDriverSource();
}
// Chunks come first, so that a starting program finds all that it needs.
await writeDist(chunks);
await writeDist(entries);
await execaNode(`${dist}/precompile.cjs`, { nodeOptions: [] });
writeStamp(root, { sources, release, files: [...chunks, ...entries] });
