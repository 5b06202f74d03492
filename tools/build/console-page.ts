import path from 'node:path';
import { build } from 'esbuild';
import { dist, root } from '../paths.mjs';
import type { Bundle } from './compile.ts';

const SOURCES = ['main.tsx', 'styles/index.css', 'index.html', 'icon.svg'];

/** Bundles the console's page in memory, as `console.js`, `.css`, `.html` and `.svg`. */
export async function compileConsolePage(): Promise<Bundle> {
  const { outputFiles, metafile } = await build({
    absWorkingDir: root,
    entryPoints: SOURCES.map((file) => ({ in: `packages/console/src/app/${file}`, out: 'console' })),
    loader: { '.html': 'copy', '.svg': 'copy' },
    outdir: dist,
    bundle: true,
    // The pure packages share an entry with code that needs Node. The page uses none of that, so it is dropped.
    external: ['node:*'],
    minify: true,
    format: 'esm',
    legalComments: 'none',
    metafile: true,
    write: false,
  });
  const entries = outputFiles.map(({ path: file, text }) => ({ name: path.basename(file), text }));
  const inputs = Object.values(metafile.outputs)
    .flatMap((output) => Object.entries(output.inputs))
    .flatMap(([file, { bytesInOutput }]) => (bytesInOutput > 0 ? path.resolve(root, file) : []));
  return { entries, chunks: [], inputs };
}
