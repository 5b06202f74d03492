// Usage: bundle.ts [--release] [ENTRY...]
import { rm } from 'node:fs/promises';
import { parseArgs } from 'node:util';
import { dist } from '../paths.mjs';
import { compile } from './compile.ts';
import { selectEntries } from './entries.ts';
import { publish } from './publish.ts';

const { values, positionals } = parseArgs({
  options: { release: { type: 'boolean', default: false } },
  allowPositionals: true,
});

const { chunks, entries } = await compile(selectEntries(positionals));

// Only a release removes old chunks: a process started from an earlier build may yet import them.
if (values.release) await rm(dist, { recursive: true, force: true });
await publish(chunks);
await publish(entries);
