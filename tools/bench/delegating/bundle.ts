import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Plugin } from 'rolldown';
import { compilePrograms } from '../../build/programs.ts';
import { root } from '../../paths.mjs';

const here = (file: string): string => path.join(import.meta.dirname, file);

/** The only modules that differ from the product's: the end of an import's path, and its replacement. */
const REPLACED_MODULES = [
  ['/open-conversation.ts', here('no-op-agent.ts')],
  ['/tools/server.ts', here('tool-server.ts')],
] as const;

const replaceModules: Plugin = {
  name: 'replace-modules',
  resolveId: (name, importer) =>
    REPLACED_MODULES.find(([end, file]) => name.endsWith(end) && importer !== file)?.[1],
};

/** Bundles the engine with the no-op agent, laid out as the published package is. Gives the program's path. */
export async function bundleProgram(folder: string): Promise<string> {
  const dist = path.join(folder, 'dist');
  mkdirSync(dist);
  for (const name of ['package.json', 'node_modules'])
    symlinkSync(path.join(root, name), path.join(folder, name));
  const { entries, chunks } = await compilePrograms({ program: here('program.ts') }, [replaceModules]);
  for (const { name, text } of [...chunks, ...entries]) writeFileSync(path.join(dist, name), text);
  return path.join(dist, 'program.js');
}
