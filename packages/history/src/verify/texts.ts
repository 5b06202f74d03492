import { plural } from '@farero/base';
import { checkTexts, type Database } from '@farero/store';
import type { RunEvent } from '@farero/workflows';
import { referencesOf } from '../text-references.ts';
import type { CheckResult } from './findings.ts';

/** Checks each stored text against its digest, and that each one which an event names is stored. */
export class TextCheck {
  readonly #result: CheckResult;
  readonly #intact = new Set<string>();
  /** The digests of edited texts, and whether an event has named each. */
  readonly #edited = new Map<string, boolean>();
  #count = 0;

  constructor(database: Database, run: string, plan: string, result: CheckResult) {
    this.#result = result;
    for (const { digest, intact } of checkTexts(database, run)) {
      // The plan has a check of its own.
      if (digest !== plan) this.#count++;
      if (intact || digest === plan) this.#intact.add(digest);
      else this.#edited.set(digest, false);
    }
  }

  check(event: RunEvent): void {
    for (const [field, { digest }] of referencesOf(event)) {
      if (this.#intact.has(digest)) continue;
      const name = `The ${field} of event ${event.seq} (${event.type}${'task' in event ? `, ${event.task}` : ''})`;
      if (this.#edited.has(digest)) {
        this.#result.fail(`${name} does not match its digest.`);
        this.#edited.set(digest, true);
      } else this.#result.fail(`${name} is missing.`);
    }
  }

  finish(): void {
    for (const [digest, isNamed] of this.#edited) {
      if (!isNamed) this.#result.fail(`Text ${digest} does not match its digest.`);
    }
    this.#result.finish(`${plural(this.#count, 'text')}, each with its digest`);
  }
}
