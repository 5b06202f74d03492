import { mkdir, mkdtemp, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { memoize } from '@farero/base';
import { statsOf } from '../paths.ts';
import { hasMounts } from '../platform.ts';
import { runProcess } from '../process/run-process.ts';
import type { Mount } from './confinement.ts';

const worksByDevice = new Map<number | undefined, Promise<boolean>>();

/**
 * Whether the file system of `folder` can hold an overlay's changes. That needs bubblewrap 0.11, and fails on a network
 * file system or a container's own overlay. The probe leaves a few files in `folder`.
 */
export function probeOverlay(folder: string): Promise<boolean> {
  return hasMounts()
    ? memoize(worksByDevice, statsOf(folder)?.dev, () => probe(folder))
    : Promise.resolve(false);
}

async function probe(parent: string): Promise<boolean> {
  const folder = await mkdtemp(join(parent, 'probe-'));
  const at = (name: string): string => join(folder, name);
  for (const name of ['lower/folder', 'first', 'first-work', 'second', 'second-work'])
    await mkdir(at(name), { recursive: true });
  await writeFile(at('lower/folder/file'), '');
  const layer = (name: string, lower: string): Mount => ({
    path: `/${name}`,
    source: at(name),
    access: 'writable',
    overlay: { lowers: [at(lower)], work: at(`${name}-work`) },
  });
  // The second reads the changes of the first, as a task reads the caches of a writer that is still at work.
  const mounts = [layer('first', 'lower'), layer('second', 'first')];
  const result = await runProcess({
    command: '/bin/sh',
    args: ['-c', 'echo changed >/first/folder/file'],
    cwd: '/',
    env: {},
    confinement: { readable: [], writable: [], hidden: [], mounts },
    timeoutMs: 10_000,
  }).catch(() => undefined);
  return result?.code === 0 && statsOf(at('lower/folder/file'))?.size === 0;
}
