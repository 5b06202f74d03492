import { build, type OutputChunk, type Plugin } from 'rolldown';
import { exactRegex } from 'rolldown/filter';
import { root } from '../paths.mjs';
import { imported } from './entries.ts';
import { launcher } from './launchers.ts';
import type { DistFile } from './publish.ts';
import { standaloneValidators } from './standalone-validators.ts';

export interface Bundle {
  readonly entries: DistFile[];
  /** Named by their content, so those of different builds can lie side by side. */
  readonly chunks: DistFile[];
  /** The absolute path of each file that gave the bundle some code. */
  readonly inputs: string[];
}

const SQLITE_ADDON = 'better-sqlite3/build/Release/better_sqlite3.node';

/** Warnings of code that would fail only when it is reached. Others, such as of a slow build, must not stop an install. */
const FAULTS = new Set<string | undefined>(['UNRESOLVED_IMPORT', 'IMPORT_IS_UNDEFINED', 'EMPTY_IMPORT_META']);

/** Modules that a library asks for, and what it gets in their place. */
const SUBSTITUTES = [
  // The driver's JavaScript is bundled, so its own search for the addon would start from the wrong folder.
  { library: 'better-sqlite3', name: 'bindings', code: `module.exports = () => require('${SQLITE_ADDON}');` },
  // Slow to load, and needed only for subcommands that are programs of their own.
  { library: 'commander', name: 'node:child_process', code: 'module.exports = {};' },
];

const substitutes = SUBSTITUTES.map(({ library, name, code }): Plugin => {
  const id = `\0${library}:${name}`;
  return {
    name: id,
    resolveId: {
      filter: { id: exactRegex(name) },
      handler: (_name, importer) => (importer?.includes(`/node_modules/${library}/`) ? id : null),
    },
    load: { filter: { id: exactRegex(id) }, handler: () => code },
  };
});

/**
 * Bundles entries in memory. Rolldown splits by the modules that are used; esbuild splits by those that can be
 * reached, and so would load a whole package for one of its exports.
 */
export async function compile(input: Record<string, string>, plugins: Plugin[] = []): Promise<Bundle> {
  const { output } = await build({
    cwd: root,
    input,
    platform: 'node',
    transform: { target: 'node20.19' },
    // ES modules can be tree-shaken, and jsonc-parser's UMD build hides its imports from a bundler.
    resolve: { mainFields: ['module', 'main'] },
    external: [SQLITE_ADDON, '@napi-rs/keyring'],
    plugins: [...plugins, standaloneValidators, ...substitutes],
    onLog: (_level, log, report) => {
      if (FAULTS.has(log.code)) report('error', log);
    },
    write: false,
    output: {
      format: 'cjs',
      strict: true,
      dynamicImportInCjs: false,
      comments: false,
      // Flat, so that `../package.json` and `../examples` mean the same from every chunk.
      chunkFileNames: 'chunk-[name]-[hash].js',
      entryFileNames: ({ name }) => (imported.has(name) ? '[name].js' : 'chunk-[name]-[hash].js'),
    },
  });
  const files = output.filter((file) => file.type === 'chunk');
  const isImported = ({ isEntry, name }: OutputChunk): boolean => isEntry && imported.has(name);
  return {
    entries: files
      .filter(({ isEntry }) => isEntry)
      .map((file) => (isImported(file) ? toDistFile(file) : launcher(file.name, file.fileName))),
    chunks: files.filter((file) => !isImported(file)).map(toDistFile),
    inputs: files.flatMap(({ modules }) =>
      Object.entries(modules).flatMap(([file, { renderedLength }]) => (renderedLength > 0 ? file : [])),
    ),
  };
}

function toDistFile({ fileName, code }: OutputChunk): DistFile {
  return { name: fileName, text: code };
}
