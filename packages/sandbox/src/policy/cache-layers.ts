import { mkdirSync } from 'node:fs';
import { rename } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Mount } from '../confinement/confinement.ts';
import { namesIn, realPathsOf, statsOf } from '../paths.ts';
import type { Cache } from '../toolchains/toolchains.ts';
import { QUICK_TO_COPY, sizeWithin, walkFiles } from '../walk-files.ts';
import { canOverlay, copyFolder, overlayAt } from './layer.ts';
import type { CacheLayers } from './policy.ts';

/** Each layer slows a miss down, and what is left out is only downloaded again. */
const MAX_LAYERS = 24;

/**
 * Mounts a package cache with what the person and the run's earlier writers have in it. No write reaches their copies.
 * `isCold` leaves out the person's. With `isPrivate` its place is private already, so an empty one may need no mount.
 */
export async function layerCache(
  { name, path, holdsSources }: Cache,
  { shared, keepAs }: CacheLayers,
  { scratch, isPrivate, isCold }: { scratch: string; isPrivate: boolean; isCold: boolean },
): Promise<Mount | undefined> {
  const own = join(scratch, 'caches', name);
  const kept = shared !== undefined && keepAs !== undefined ? join(shared, keepAs, name) : undefined;
  const upper = kept ?? own;
  const personal = isCold ? [] : realPathsOf([path]).filter((folder) => namesIn(folder).length > 0);
  const lowers = [...writersLayers(name, shared).filter((layer) => layer !== upper), ...personal];
  const [newest] = lowers;
  if (newest === undefined && kept === undefined && isPrivate) return undefined;
  const plain: Mount = { path, source: upper, access: 'writable' };
  mkdirSync(upper, { recursive: true });
  if (newest === undefined) return plain;
  if ((await Promise.all(lowers.map((lower) => canOverlay(lower, scratch)))).every(Boolean))
    return overlayAt(path, lowers, upper, `${own}-work`);

  // Without overlays, copy the newest layer. It began as a copy of the one before it.
  if (namesIn(upper).length > 0) return plain;
  if (!sizeWithin(walkFiles(newest), QUICK_TO_COPY))
    return holdsSources && kept === undefined ? { path, source: newest, access: 'readable' } : plain;
  // Whole or not at all: half a package in a cache is worse than none.
  await copyFolder(newest, own);
  mkdirSync(dirname(upper), { recursive: true });
  await rename(own, upper);
  return plain;
}

/** Newest first. */
function writersLayers(name: string, shared: string | undefined): string[] {
  if (shared === undefined) return [];
  return namesIn(shared)
    .map((owner) => join(shared, owner, name))
    .filter((layer) => namesIn(layer).length > 0)
    .map((layer) => ({ layer, made: statsOf(layer)?.ctimeMs ?? 0 }))
    .sort((a, b) => b.made - a.made)
    .slice(0, MAX_LAYERS)
    .map(({ layer }) => layer);
}
