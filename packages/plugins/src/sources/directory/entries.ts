import parseVersion from 'semver/functions/parse.js';
import type { Entry } from './index.schema.ts';

/** Any other value, such as a reason or a time, withdraws the entry. */
export function isWithdrawn({ withdrawn }: Entry): boolean {
  return withdrawn !== undefined && withdrawn !== null && withdrawn !== false;
}

/** The entry for a name with no version: the highest release that is not withdrawn, if there is one. */
export function preferredEntry(entries: readonly Entry[]): Entry | undefined {
  return entries.toSorted((a, b) => rank(b) - rank(a) || compareVersions(b.version, a.version))[0];
}

function rank(entry: Entry): number {
  if (isWithdrawn(entry)) return 0;
  const version = parseVersion(entry.version);
  if (version === null) return 1;
  return version.prerelease.length > 0 ? 2 : 3;
}

// The specification recommends semantic versions, and allows any text.
function compareVersions(a: string, b: string): number {
  const [one, other] = [parseVersion(a), parseVersion(b)];
  return one && other ? one.compare(other) : a.localeCompare(b, 'en', { numeric: true });
}
