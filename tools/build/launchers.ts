import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import type { Bundle } from './compile.ts';

/** Node finds the exports of these entries by reading them, so they get no launcher. */
const IMPORTED = new Set(['index.js', 'strip-types.js']);

/** Turns each program into a chunk, and puts in its place a launcher that runs it from bytecode. */
export function withLaunchers(bundle: Bundle): Bundle {
  const loader = ['chunks.cjs', 'precompile.cjs'].map((name) => ({
    name,
    text: readFileSync(new URL(`launch/${name}`, import.meta.url), 'utf8'),
  }));
  const chunks = [...loader, ...bundle.chunks];
  const entries = bundle.entries.map(({ name, text }) => {
    if (IMPORTED.has(name)) return { name, text };
    const chunk = `chunk-${createHash('sha256').update(text).digest('hex').slice(0, 16)}.js`;
    chunks.push({ name: chunk, text });
    return { name, text: `#!/usr/bin/env node\nrequire('./chunks.cjs').load('./${chunk}');\n` };
  });
  return { ...bundle, entries, chunks };
}
