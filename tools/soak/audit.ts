import { isDeepStrictEqual } from 'node:util';
import type { RunView } from '@farero/history';
import type { RunEvent } from '@farero/workflows';
import { readLedger } from './ledger.ts';
import { endLeftovers, findLeftFolders } from './leftovers.ts';
import type { Site } from './site.ts';
import { checkIntegrity, readStoredRun } from './store.ts';
import { JOBS } from './team.ts';

/** How long a process may outlive its owner. */
const GRACE_MS = 10_000;

/** Holds one run to what its journal has shown. Each check gives its faults, a sentence each. */
export class Audit {
  readonly #site: Site;
  readonly #graceMs: number;
  #shown: RunEvent[] = [];
  /** For each task that the journal has shown finished, how many turns it had signed for by then. */
  readonly #finished = new Map<string, number>();

  constructor(site: Site, graceMs = GRACE_MS) {
    this.#site = site;
    this.#graceMs = graceMs;
  }

  /** After each owner, however it ended. */
  async checkAftermath(): Promise<string[]> {
    const left = await endLeftovers(this.#site.folder, this.#graceMs);
    const faults = left.map((process) => `Process ${process} was left running.`);
    const integrity = checkIntegrity(this.#site.database);
    if (integrity !== 'ok') return [...faults, `The integrity check failed: ${integrity}`];
    return [...faults, ...this.#checkJournal()];
  }

  /** `answers` are those that were given, by question. */
  checkResult({ status, tasks, report = '', questions }: RunView, answers: Map<string, string>): string[] {
    const ledger = readLedger(this.#site.home);
    const faults = status === 'completed' ? [] : [`The run ended as ${status}.`];
    for (const { prompt } of JOBS) {
      const count = tasks.filter((task) => task.prompt === prompt).length;
      if (count !== 1) faults.push(`"${prompt}" was given to ${count} tasks.`);
    }
    for (const member of tasks.slice(1)) {
      const signed = ledger.get(member.id)?.at(-1);
      if (signed === undefined || member.report !== signed)
        faults.push(`The report of ${member.id} is not its agent's last line in the ledger.`);
      else if (!report.includes(signed)) faults.push(`The report of ${member.id} never reached the lead.`);
    }
    for (const id of new Set([...answers.keys(), ...questions.map((question) => question.id)])) {
      const stored = questions.find((question) => question.id === id)?.answer;
      if (stored === undefined || stored !== answers.get(id)) faults.push(`The answer to ${id} was lost.`);
    }
    return [
      ...faults,
      ...findLeftFolders(this.#site.home).map((folder) => `Folder ${folder} was left behind.`),
    ];
  }

  #checkJournal(): string[] {
    const events = readStoredRun(this.#site.database)?.events ?? [];
    const ledger = readLedger(this.#site.home);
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
