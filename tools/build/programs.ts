import path from 'node:path';
import type { Plugin } from 'rolldown';
import { checkoutDriver, dist, DRIVER_ADDON, packedDriver } from '../paths.mjs';
import { compile, type Bundle } from './compile.ts';
import { withLaunchers } from './launchers.ts';
import { standaloneValidators } from './standalone-validators.ts';

const addonPaths = [packedDriver, checkoutDriver].map((folder) =>
  path.relative(dist, path.join(folder, DRIVER_ADDON)),
);

/** The SQLite driver finds its addon with `bindings`, which would search from `dist/`. This names its two places instead. */
const sqliteAddon: Plugin = {
  name: 'sqlite-addon',
  load: {
    filter: { id: /\/node_modules\/bindings\/bindings\.js$/ },
    handler: () => `module.exports = () => {
      const [packed, inCheckout] = ${JSON.stringify(addonPaths)}.map((file) => require('node:path').join(__filename, '..', file));
      return require(require('node:fs').existsSync(packed) ? packed : inCheckout);
    };`,
  },
};

/** Bundles each entry as `NAME.js`, with chunks for the code that they share or load with `import()`. */
export async function compilePrograms(
  input: Record<string, string>,
  plugins: Plugin[] = [],
): Promise<Bundle> {
  const bundle = await compile({
    input,
    platform: 'node',
    transform: { target: 'node20.19' },
    // ES modules can be tree-shaken, and jsonc-parser's UMD build hides its imports from a bundler.
    resolve: { mainFields: ['module', 'main'] },
    // Native addons cannot be bundled.
    external: ['@napi-rs/keyring'],
    plugins: [...plugins, standaloneValidators, sqliteAddon],
    // No chunk may import an entry, since a later build replaces entries under a running process.
    preserveEntrySignatures: 'strict',
    output: {
      format: 'cjs',
      strict: true,
      dynamicImportInCjs: false,
      comments: false,
      // No subfolders, so that `../package.json` and `../examples` mean the same from every chunk.
      chunkFileNames: 'chunk-[name]-[hash].js',
    },
  });
  // The root's package.json would make Node read these files as ES modules.
  const manifest = { name: 'package.json', text: '{ "type": "commonjs" }\n' };
  return withLaunchers({ ...bundle, chunks: [manifest, ...bundle.chunks] });
}
