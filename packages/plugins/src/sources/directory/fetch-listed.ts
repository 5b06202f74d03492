import { FareroError, quote, suggest } from '@farero/base';
import { listDirectories, type Directory, type Engine } from '@farero/store';
import { fetchHttps } from '../archives.ts';
import type { Fetched, FetchRequest } from '../fetched.ts';
import { isWithdrawn, preferredEntry } from './entries.ts';
import type { Entry } from './index.schema.ts';
import { requireDirectory } from './manage.ts';
import { fetchIndex } from './read-index.ts';

const LISTED = /^(?:directory:([^/]*)\/)?([^@]+)(?:@(.+))?$/s;
const SEARCH_HINT = 'See what is listed: farero plugins search';

/** Fetches `NAME[@VERSION]` or `directory:DIRECTORY/NAME[@VERSION]`. */
export async function fetchListed(engine: Engine, request: FetchRequest): Promise<Fetched> {
  const [, within, name = request.given, version] = LISTED.exec(request.given) ?? [];
  const candidates =
    within === undefined ? listDirectories(engine.database) : [requireDirectory(engine, within)];
  const { directory, entries } = await findListing(engine, candidates, name);

  const source = `directory:${directory}/${name}${version === undefined ? '' : `@${version}`}`;
  const entry = preferredEntry(
    entries.filter((listed) => version === undefined || listed.version === version),
  );
  if (entry === undefined) {
    throw new FareroError(
      'usage',
      'not-listed',
      `${directory} lists no version ${quote(version)} of ${name}.`,
      {
        hint: `It lists ${entries.map((listed) => listed.version).join(', ')}.`,
      },
    );
  }
  if (isWithdrawn(entry)) {
    throw new FareroError('refused', 'withdrawn', `${directory} has withdrawn ${name} ${entry.version}.`, {
      hint: SEARCH_HINT,
    });
  }
  const sha256 = entry.source.sha256.toLowerCase();
  if (request.sha256 !== undefined && request.sha256 !== sha256) {
    throw new FareroError(
      'refused',
      'wrong-checksum',
      `${source} has the SHA-256 ${sha256}, not ${request.sha256}.`,
      {
        hint: 'Name the version that the checksum is for, as NAME@VERSION.',
      },
    );
  }
  const fetched = await fetchHttps({ ...request, given: entry.source.url, sha256 });
  return { ...fetched, source, pinnedSource: fetched.source };
}

/** Every directory must answer: otherwise one could take over a name while another is down. */
async function findListing(
  { database }: Engine,
  candidates: readonly Directory[],
  name: string,
): Promise<{ directory: string; entries: Entry[] }> {
  const indexes: { directory: string; entries: Entry[] }[] = [];
  for (const directory of candidates) {
    indexes.push({ directory: directory.name, entries: (await fetchIndex(database, directory)).entries });
  }
  const listings = indexes
    .map((index) => ({
      ...index,
      entries: index.entries.filter((entry) => [entry.name, entry.id].includes(name)),
    }))
    .filter(({ entries }) => entries.length > 0);
  const [only, ...others] = listings;
  if (only === undefined) {
    const names = indexes.flatMap(({ entries }) => entries.map((entry) => entry.name));
    const where = candidates.map((directory) => directory.name).join(' or ');
    throw new FareroError(
      'usage',
      'not-listed',
      `${quote(name)} is no folder here, and is not listed in ${where}.`,
      {
        hint: suggest(name, names, SEARCH_HINT),
      },
    );
  }
  if (others.length === 0) return only;
  throw new FareroError('usage', 'ambiguous-source', `${listings.length} directories list ${name}.`, {
    hint: `Name one: ${listings.map(({ directory }) => `directory:${directory}/${name}`).join(' or ')}`,
  });
}
