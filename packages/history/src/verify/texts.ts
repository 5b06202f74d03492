import { plural } from '@farero/base';
import { findText, hashTexts, type Database, type Text } from '@farero/store';
import type { RunEvent, TextRef } from '@farero/workflows';
import type { Findings } from './findings.ts';

/** Checks each stored text against its digest, and that each one which an event names is stored. */
export class TextCheck {
  readonly #database: Database;
  readonly #run: string;
  readonly #findings: Findings;
  /** The digests of edited texts, and whether an event has named each. */
  readonly #edited = new Map<string, boolean>();
  #count = 0;

  constructor(database: Database, run: string, plan: string, findings: Findings) {
    this.#database = database;
    this.#run = run;
    this.#findings = findings;
    for (const { digest, intact } of hashTexts(database, run)) {
      if (digest === plan) continue;
      this.#count++;
      if (!intact) this.#edited.set(digest, false);
    }
  }

  /** Gives the texts that the event names. */
  see(event: RunEvent): Text[] {
    return [...referencesOf(event)].flatMap(([field, ref]) => {
      const text = findText(this.#database, this.#run, ref.digest);
      const name = `The ${field} of event ${event.seq} (${event.type}${'task' in event ? `, ${event.task}` : ''})`;
      if (text === undefined) this.#findings.fail(`${name} is missing.`);
      if (this.#edited.has(ref.digest)) {
        this.#findings.fail(`${name} does not match its digest.`);
        this.#edited.set(ref.digest, true);
      }
      return { ref, text: text ?? '' };
    });
  }

  finish(): void {
    for (const [digest, isNamed] of this.#edited) {
      if (!isNamed) this.#findings.fail(`Text ${digest} does not match its digest.`);
    }
    this.#findings.finish(`${plural(this.#count, 'text')}, each with its digest`);
  }
}

/** By shape, so that a new kind of event needs nothing here. */
function* referencesOf(holder: object): Generator<[field: string, ref: TextRef]> {
  for (const [field, value] of Object.entries(holder) as [string, unknown][]) {
    if (typeof value !== 'object' || value === null) continue;
    if ('digest' in value && 'length' in value) yield [field, value as TextRef];
    else yield* referencesOf(value);
  }
}
