import { readDisplayName } from '@farero/manifest';
import { findRevision, loadSettings } from '@farero/store';
import type { PluginContext } from '../context.ts';
import { listCurrentPackages, type PackageListing } from './current.ts';

/** The packages in force in the working folder, with their titles. */
export async function listPackages(context: PluginContext): Promise<PackageListing[]> {
  const { home, cwd, database } = context;
  const listings: PackageListing[] = [];
  for (const listing of listCurrentPackages(context, await loadSettings(home, cwd))) {
    // A pin that is not approved shows none of its author's text.
    const revision = listing.problem ? undefined : findRevision(home, database, listing.digest);
    const displayName = revision && (await readDisplayName(revision.folder));
    listings.push(displayName === undefined ? listing : { ...listing, displayName });
  }
  return listings;
}
