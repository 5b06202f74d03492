import { realpath } from 'node:fs/promises';
import path from 'node:path';
import { FareroError, isWithin } from '@farero/base';
import type { CommittedFiles } from '@farero/sandbox';
import { isPresent, isProjectReadable, type Engine } from '@farero/store';
import type { Snapshot } from '../sources/snapshot.ts';

/** Starts with `.` or `~`, or has a slash before any colon. */
const LOOKS_LIKE_A_PATH = /^[.~]|^[^:]*[/\\]/;

/** The source as a project file records it: a path is relative to that file. */
export async function toPinSource(
  { home }: Engine,
  file: string,
  { pinnedSource: source }: Snapshot,
): Promise<string> {
  if (!path.isAbsolute(source)) return source;
  const folder = await realpath(path.dirname(file));
  // A package that was installed by its digest may have outlived its source.
  const target = await realpath(source).catch((cause: unknown) => {
    const hint = 'Your team needs a source to sync from. Put the package back, or name another.';
    throw new FareroError('usage', 'no-such-folder', `${source} is no longer there.`, { hint, cause });
  });
  if (!(await isProjectReadable(folder, target, home.folder))) throw outsideRepository(file, source);
  if (isWithin(target, folder)) {
    throw new FareroError(
      'refused',
      'pin-inside-package',
      `${source} holds ${file}, so writing the pin would change the digest that it records.`,
      { hint: 'Keep the package in a folder of its own.' },
    );
  }
  const relative = path.relative(folder, target).split(path.sep).join('/');
  return relative.startsWith('../') ? relative : `./${relative}`;
}

/** Resolves a pin's source from the project file's folder. Refuses a path that leaves the repository. */
export async function fromPinSource({ home }: Engine, file: string, source: string): Promise<string> {
  const folder = await realpath(path.dirname(file));
  const target = path.resolve(folder, source);
  if (!LOOKS_LIKE_A_PATH.test(source) && !(await isPresent(target))) return source;

  const real = await realpath(target).catch(() => target);
  const isRooted = path.isAbsolute(source) || source.startsWith('~');
  if (isRooted || !(await isProjectReadable(folder, real, home.folder)))
    throw outsideRepository(file, source);
  return real;
}

/** As `fromPinSource`, whatever the work tree holds. Undefined if the source is no path. */
export async function pathInCommit(
  at: CommittedFiles,
  file: string,
  source: string,
): Promise<string | undefined> {
  const target = path.resolve(path.dirname(file), source);
  const found = await at.read(path.relative(at.root, target), 0);
  if (!LOOKS_LIKE_A_PATH.test(source) && found === 'missing') return undefined;
  if (path.isAbsolute(source) || source.startsWith('~') || found === 'outside')
    throw outsideRepository(file, source);
  return target;
}

function outsideRepository(file: string, source: string): FareroError {
  return new FareroError(
    'refused',
    'pin-outside-repository',
    `${file} cannot pin ${source}, which is not a relative path to the repository's own files.`,
    {
      hint: 'Copy the package into the repository, or pin a github: or https: source. A link may not lead out.',
    },
  );
}
