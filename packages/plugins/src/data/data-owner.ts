// Anyone can give a package any name, so keys and data belong to the source that a revision was approved from.
import { createHash } from 'node:crypto';
import path from 'node:path';
import { realPathOf } from '@farero/sandbox';
import { approveRevision, claimName, listNameClaims, type Database, type Revision } from '@farero/store';

const UNAPPROVED = '@unapproved-';
/** In a path, as in `v1.2.0` or `team-1.2.0-rc.1.tgz`. */
const VERSION = /(?<![\d.])\d+\.\d+\.\d+(-(alpha|beta|rc|next|pre)[.\d]*\d)?/g;

/**
 * The name that a revision's keys, cache and `PLUGIN_DATA` are stored under. The first approved source gets the
 * package's name, and any other `NAME@HASH`. Unapproved files get a separate name.
 */
export function findDataOwner(
  database: Database,
  { name, source, approvedSource }: Pick<Revision, 'name' | 'source' | 'approvedSource'>,
): string {
  if (approvedSource === undefined) return name + UNAPPROVED + hashSource(source);
  const claims = listNameClaims(database, name);
  const isFirst = claims.length === 0 || claims.some((claim) => isSameSource(claim, approvedSource));
  return isFirst ? name : `${name}@${hashSource(approvedSource)}`;
}

export function isOwnerOfPackage(owner: string, name: string): boolean {
  return owner.split('@')[0] === name;
}

export function isUnapproved(owner: string): boolean {
  return owner.includes(UNAPPROVED);
}

/** Approves a stored revision as coming from `source`. False if it is no longer stored. */
export function approveFrom(
  database: Database,
  { name, digest, source }: Pick<Revision, 'name' | 'digest' | 'source'>,
  pinnedSource = source,
): boolean {
  return database.write(() => {
    if (!approveRevision(database, digest, source)) return false;
    if (findDataOwner(database, { name, source, approvedSource: source }) !== name) return true;
    // A pin records a directory's entry by the address of its archive.
    for (const given of [source, pinnedSource]) {
      if (!listNameClaims(database, name).some((claim) => withoutRelease(claim) === withoutRelease(given)))
        claimName(database, name, given);
    }
    return true;
  });
}

function isSameSource(one: string, other: string): boolean {
  const followed = (source: string): string => (path.isAbsolute(source) && realPathOf(source)) || source;
  return (
    withoutRelease(one) === withoutRelease(other) ||
    withoutRelease(followed(one)) === withoutRelease(followed(other))
  );
}

/** A source without what changes from one release to the next: its commit, version or checksum. */
function withoutRelease(source: string): string {
  if (source.startsWith('directory:')) return source.replace(/@[^/]*$/, '');
  if (source.startsWith('github:'))
    return source.replace(/@[^@]*$/, '').replace(/^[^/]*\/[^/]*/, (repository) => repository.toLowerCase());
  if (path.isAbsolute(source)) return path.join(path.dirname(source), withoutVersions(path.basename(source)));
  if (!URL.canParse(source)) return source;
  const { origin, pathname, search } = new URL(source);
  return origin + withoutVersions(pathname + search);
}

function withoutVersions(text: string): string {
  return text.replace(VERSION, '*');
}

function hashSource(source: string): string {
  return createHash('sha256').update(withoutRelease(source)).digest('hex').slice(0, 24);
}
