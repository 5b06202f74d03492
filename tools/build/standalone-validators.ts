import path from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Plugin } from 'esbuild';
import { standaloneSource } from '../../packages/base/src/standalone.ts';
import { root } from '../paths.mjs';

type Validators = Parameters<typeof standaloneSource>[0];

/** Replaces each `*.validators.ts` with compiled code, so that neither ajv's compiler nor TypeBox is bundled. */
export const standaloneValidators: Plugin = {
  name: 'standalone-validators',
  setup(build) {
    build.onLoad({ filter: /\.validators\.ts$/ }, async (file) => ({
      contents: standaloneSource((await import(pathToFileURL(file.path).href)) as Validators),
      loader: 'js',
      // The code requires ajv's small run-time helpers, and base is the package that depends on ajv.
      resolveDir: path.join(root, 'packages/base'),
    }));
  },
};
