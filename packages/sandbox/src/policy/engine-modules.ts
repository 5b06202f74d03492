// The engine may be installed in the checkout, and loads code from there outside any sandbox. Read-only mounts of its
// packages would not do, since Node also looks for a package under names that a writer could add.
import { join } from 'node:path';
import { isWithin } from '@farero/base';
import { ancestorsOf, isRealFolder } from '../paths.ts';
import { sourceCache } from '../toolchains/toolchains.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { layerCache } from './cache-layers.ts';
import type { Files } from './git-view.ts';
import { canOverlay } from './layer.ts';
import type { SandboxPolicy } from './policy.ts';

/** The outermost `node_modules` folders of a workspace in which Node looks for the packages of the code in `engine`. */
export function engineModulesIn({ path }: Workspace, engine: string): string[] {
  const folders = ancestorsOf(engine)
    .filter((above) => isWithin(path, above))
    .map((above) => join(above, 'node_modules'))
    .filter(isRealFolder);
  return folders.filter((folder) => !folders.some((other) => other !== folder && isWithin(other, folder)));
}

/** Shows those folders as package caches are shown: what writers install is there for the run, and never for the engine. */
export async function engineFiles(
  { engine, view, caches = {} }: SandboxPolicy,
  scratch: string,
): Promise<Partial<Files>> {
  if (engine === undefined || view === undefined || view.frozen || view.access === 'read') return {};
  const writes = view.access === 'write';
  const files: Pick<Files, 'readable' | 'mounts'> = { readable: writes ? [engine] : [], mounts: [] };
  for (const [index, path] of engineModulesIn(view.workspace, engine).entries()) {
    const cache = sourceCache(`engine-modules-${index}`, path);
    const layer =
      (await canOverlay(path, scratch)) &&
      (await layerCache(cache, caches, { scratch, isPrivate: false, isCold: false }));
    if (layer) files.mounts.push(layer);
    else if (writes) files.readable.push(path);
  }
  return files;
}
