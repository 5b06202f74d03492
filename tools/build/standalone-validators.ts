import path from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Plugin } from 'rolldown';
import { standaloneSource } from '../../packages/base/src/standalone.ts';
import { root } from '../paths.mjs';

type Validators = Parameters<typeof standaloneSource>[0];

const VALIDATORS = /\.validators\.ts$/;

/** Replaces each `*.validators.ts` with compiled code, so that neither ajv's compiler nor TypeBox is bundled. */
export const standaloneValidators: Plugin = {
  name: 'standalone-validators',
  load: {
    filter: { id: VALIDATORS },
    handler: async (file) => ({
      code: standaloneSource((await import(pathToFileURL(file).href)) as Validators),
      moduleType: 'js',
    }),
  },
  // The code requires ajv's small run-time helpers, and base is the package that depends on ajv.
  resolveId: {
    filter: { id: /^ajv\// },
    handler(name, importer = '') {
      return VALIDATORS.test(importer)
        ? this.resolve(name, path.join(root, 'packages/base/src/index.ts'))
        : null;
    },
  },
};
