import { isDeepStrictEqual } from 'node:util';
import type { RunEvent } from '@farero/workflows';

/** Holds one run to what its journal has shown. */
export class JournalCheck {
  #shown: RunEvent[] = [];
  /** For each task that the journal has shown finished, how many turns it had signed for by then. */
  readonly #finished = new Map<string, number>();

  check(events: RunEvent[], ledger: Map<string, string[]>): string[] {
    const turnsOf = (task: string): number => ledger.get(task)?.length ?? 0;
    const faults = this.#shown
      .filter((event, index) => !isDeepStrictEqual(event, events[index]))
      .slice(0, 1)
      .map(({ seq, type }) => `Event ${seq} (${type}) was lost from the journal.`);
    for (const [task, turns] of this.#finished) {
      if (turnsOf(task) > turns) faults.push(`${task} ran again after the journal showed it finished.`);
    }
    for (const event of events.slice(this.#shown.length)) {
      if (event.type === 'task.completed') this.#finished.set(event.task, turnsOf(event.task));
      // The ledger's count cannot show one that finished and ran again under the same owner.
      if (event.type === 'turn.started' && this.#finished.has(event.task))
        faults.push(`Event ${event.seq} gave ${event.task} a turn after it had finished.`);
    }
    this.#shown = events;
    return faults;
  }
}
