import { build, type BuildOptions } from 'rolldown';
import { root } from '../paths.mjs';
import type { DistFile } from './write-dist.ts';

export interface Bundle {
  readonly entries: DistFile[];
  /** Named by their content, so the chunks of two builds can share a folder. */
  readonly chunks: DistFile[];
  /** The absolute path of each file whose code is in the bundle. */
  readonly inputs: string[];
}

/** These warnings mean code that fails when it runs. Others, such as of a slow build, must not stop an install. */
const FATAL_WARNINGS = new Set<string | undefined>([
  'UNRESOLVED_IMPORT',
  'IMPORT_IS_UNDEFINED',
  'EMPTY_IMPORT_META',
]);

/** Runs Rolldown in memory. */
export async function compile(options: BuildOptions): Promise<Bundle> {
  const { output } = await build({
    ...options,
    cwd: root,
    write: false,
    onLog: (_level, log, report) => {
      if (FATAL_WARNINGS.has(log.code)) report('error', log);
    },
  });
  const files = output
    .filter((file) => file.type === 'chunk')
    .map(({ fileName, code, isEntry, modules }) => ({ name: fileName, text: code, isEntry, modules }));
  return {
    entries: files.filter(({ isEntry }) => isEntry),
    chunks: files.filter(({ isEntry }) => !isEntry),
    inputs: files.flatMap(({ modules }) =>
      Object.entries(modules).flatMap(([file, { renderedLength }]) => (renderedLength > 0 ? file : [])),
    ),
  };
}
