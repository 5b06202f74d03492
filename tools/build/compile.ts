import path from 'node:path';
import { build, type Metafile } from 'esbuild';
import manifest from '../../package.json' with { type: 'json' };
import { dist, root } from '../paths.mjs';
import type { Entry } from './entries.ts';
import type { DistFile } from './publish.ts';
import { standaloneValidators } from './standalone-validators.ts';

export interface Bundle {
  readonly entries: DistFile[];
  /** Named by their content, so those of different builds can lie side by side. */
  readonly chunks: DistFile[];
  /** The absolute path of each file that gave the bundle some code. */
  readonly inputs: string[];
}

const shebang = '#!/usr/bin/env node\n';

// Bundled CommonJS code requires Node's built-in modules, and an ES module has no `require`.
const requireShim =
  "import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url);";

/** Bundles the entries in memory. */
export async function compile(entryPoints: Entry[]): Promise<Bundle> {
  const { outputFiles, metafile } = await build({
    absWorkingDir: root,
    entryPoints,
    outdir: dist,
    // Flat, so that `../package.json` and `../examples` mean the same from every chunk.
    chunkNames: 'chunk-[hash]',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20.19',
    // ES modules can be tree-shaken, and jsonc-parser's UMD build hides its imports from a bundler.
    mainFields: ['module', 'main'],
    external: Object.keys({ ...manifest.dependencies, ...manifest.optionalDependencies }),
    banner: { js: requireShim },
    legalComments: 'none',
    plugins: [standaloneValidators],
    metafile: true,
    write: false,
  });
  const files = outputFiles.map((file) => toDistFile(path.basename(file.path), file.text));
  const isEntry = (file: DistFile): boolean => entryPoints.some(({ out }) => file.name === `${out}.js`);
  const chunks = files.filter((file) => !isEntry(file));
  return { entries: files.filter(isEntry), chunks, inputs: usedInputs(metafile) };
}

export function usedInputs({ outputs }: Metafile): string[] {
  return Object.values(outputs)
    .flatMap(({ inputs }) => Object.entries(inputs))
    .filter(([, { bytesInOutput }]) => bytesInOutput > 0)
    .map(([file]) => path.resolve(root, file));
}

function toDistFile(name: string, text: string): DistFile {
  if (name !== path.basename(manifest.bin.farero)) return { name, text };
  return { name, text: text.startsWith('#!') ? text : shebang + text, executable: true };
}
