import { symlinkSync } from 'node:fs';
import path from 'node:path';
import { build, type Plugin } from 'esbuild';
import manifest from '../../../package.json' with { type: 'json' };
import { standaloneValidators } from '../../build/standalone-validators.ts';
import { root } from '../../paths.mjs';

const here = (file: string): string => path.join(import.meta.dirname, file);

/** All that differs from the product. */
const standIns: Plugin = {
  name: 'stand-ins',
  setup(build) {
    const replace = (filter: RegExp, file: string): void =>
      build.onResolve({ filter }, ({ importer }) => (importer === file ? undefined : { path: file }));
    replace(/\/open-conversation\.ts$/, here('no-op-agent.ts'));
    replace(/\/tools\/server\.ts$/, here('tool-server.ts'));
  },
};

/** Bundles the engine with the no-op agent, laid out as the published package is. Gives the program's path. */
export async function bundleProgram(folder: string): Promise<string> {
  for (const name of ['package.json', 'node_modules'])
    symlinkSync(path.join(root, name), path.join(folder, name));
  await build({
    entryPoints: [here('program.ts')],
    outdir: path.join(folder, 'dist'),
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20.19',
    mainFields: ['module', 'main'],
    external: Object.keys({ ...manifest.dependencies, ...manifest.optionalDependencies }),
    banner: { js: "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);" },
    plugins: [standaloneValidators, standIns],
  });
  return path.join(folder, 'dist/program.js');
}
