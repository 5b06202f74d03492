import { printableJson } from '@farero/base';
import { readEvents, readRunTickets, readText, type StoredEvent, type Store } from '@farero/store';
import type { RunView } from '../run-view.ts';
import { referencesOf } from '../text-references.ts';
import { transcriptsOf } from '../transcript.ts';

/** Raise it when a field is removed or changes its meaning. */
const VERSION = 1;
const PAGE_SIZE = 1000;

/** The whole record, one item a line, so that neither the journal nor the transcripts are held whole. */
export function* jsonRecord(store: Store, view: RunView): Generator<string> {
  const { home, database } = store;
  const { plan, ...run } = view;
  const digests = new Set<string>();

  function* events(): Generator<StoredEvent> {
    for (let after: number | undefined = 0; after !== undefined;) {
      const page = readEvents(database, run.id, after, PAGE_SIZE);
      for (const [, { digest }] of referencesOf(page)) digests.add(digest);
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
  yield* list('transcripts', transcriptsOf(store, run.id, run.tasks));
  yield* list('commands', readRunTickets(home, database, run.id));
  yield '}\n';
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
