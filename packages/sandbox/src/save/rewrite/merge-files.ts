import { tryGit } from '../../git/git.ts';
import { idOf, isRegular, modeOf } from '../../git/trees.ts';
import { toText } from '../../raw-paths.ts';
import { FilterFailure, LFS } from '../filters/filters.ts';
import { asFailure, type StoredForm } from '../filters/stored-form.ts';
import type { OpenClone } from '../open-clone.ts';

interface Versions {
  base: string;
  ours: string;
  theirs: string;
}

/** The entry with the changes of both sides. Undefined on a conflict. */
export async function mergeEntries(
  clone: OpenClone,
  stored: StoredForm,
  path: string,
  { base, ours, theirs }: Versions,
): Promise<string | undefined> {
  if (theirs === base || theirs === ours) return ours;
  if (ours === base) return theirs;
  if (![base, ours, theirs].every(isRegular)) return undefined;

  const mode = modeOf(theirs) === modeOf(base) ? modeOf(ours) : modeOf(theirs);
  if (idOf(theirs) === idOf(base)) return `${mode} ${idOf(ours)}`;
  if (idOf(ours) === idOf(base)) return `${mode} ${idOf(theirs)}`;
  const filter = stored.filterOf(path);
  if (filter === LFS) return undefined;
  const merge = async (): Promise<string | undefined> => {
    const files = await stored.filters.export([ours, base, theirs].map(idOf), filter);
    const { code } = await tryGit(clone.git, ['merge-file', '--quiet', ...files.map(toText)]);
    return code === 0 ? (await stored.filters.store(files.slice(0, 1), filter))[0] : undefined;
  };
  const id = await merge().catch(asFailure);
  return id === undefined || id instanceof FilterFailure ? undefined : `${mode} ${id}`;
}
