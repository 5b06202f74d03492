import type { TranscriptEntry } from '@farero/agents';
import { printableJson } from '@farero/base';
import { readEvents, readRunTickets, readText, readTranscript, type StoredEvent } from '@farero/store';
import type { Archive } from '../find-run.ts';
import type { RunView } from '../run-view.ts';
import type { TaskTranscript } from '../transcript.ts';

/** Raise it when a field is removed or changes its meaning. */
const VERSION = 1;
const PAGE = 1000;

/** The whole record, one item a line, so that neither the journal nor the transcripts are held whole. */
export function* jsonRecord(archive: Archive, view: RunView): Generator<string> {
  const { home, database } = archive;
  const { plan, ...run } = view;
  const digests = new Set<string>();

  function* events(): Generator<StoredEvent> {
    for (let after: number | undefined = 0; after !== undefined;) {
      const page = readEvents(database, run.id, after, PAGE);
      collectDigests(page, digests);
      yield* page;
      after = page.at(-1)?.seq;
    }
  }
  function* texts(): Generator<object> {
    for (const digest of digests) yield { digest, text: readText(database, run.id, digest) };
  }

  yield `{"version":${VERSION},\n"run":${printableJson(run, false)},\n"plan":${printableJson(plan, false)}`;
  yield* list('events', events());
  yield* list('texts', texts());
  yield* list('transcripts', transcriptsOf(archive, view));
  yield* list('commands', readRunTickets(home, database, run.id));
  yield '}\n';
}

/** One task at a time. */
export function* transcriptsOf({ database }: Archive, run: RunView): Generator<TaskTranscript> {
  for (const { id, role } of run.tasks) {
    const rows = readTranscript<TranscriptEntry>(database, run.id, id);
    const entries = rows.map(({ attempt, at, entry }) => ({
      attempt,
      at: new Date(at).toISOString(),
      ...entry,
    }));
    yield { task: id, role, entries };
  }
}

function* list(name: string, items: Iterable<object>): Generator<string> {
  yield `,\n"${name}":[`;
  let separator = '\n';
  for (const item of items) {
    yield separator + printableJson(item, false);
    separator = ',\n';
  }
  yield '\n]';
}

function collectDigests(value: unknown, digests: Set<string>): void {
  if (typeof value !== 'object' || value === null) return;
  if ('digest' in value && 'length' in value) digests.add(String(value.digest));
  else for (const inner of Object.values(value)) collectDigests(inner, digests);
}
