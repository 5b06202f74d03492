import { addAbortListener } from 'node:events';
import { closeSync, constants, openSync, statSync } from 'node:fs';
import path from 'node:path';
import { POLL_MS } from '@farero/history';
import { topOf } from '@farero/sandbox';
import { writesInCheckout, type Plan } from '@farero/workflows';
import type { LocalHost } from './local-host.ts';

/** Pauses a run whose workspace is deleted, moved or replaced: what its agents did from then on would be lost. */
export class WorkspaceWatch {
  readonly #host: LocalHost;
  /** By path, as they were when this owner took the run. */
  #identities = new Map<string, string | undefined>();
  #isLost = false;

  constructor(host: LocalHost) {
    this.#host = host;
  }

  get isLost(): boolean {
    return this.#isLost;
  }

  attend(until: AbortSignal): void {
    const places = placesOf(this.#host.run.plan);
    // A new folder can get the inode number of a deleted one, but not while that is open.
    const handles = places.flatMap(tryOpen);
    this.#identities = new Map(places.map((place) => [place, identityOf(place)]));
    const timer = setInterval(() => this.check(), POLL_MS);
    addAbortListener(until, () => {
      clearInterval(timer);
      this.#identities.clear();
      for (const handle of handles) closeSync(handle);
    });
  }

  /** Call it before an agent's or a check's input, so that no report or failure counts once the workspace has gone. */
  check(): void {
    const { phase } = this.#host.run.state;
    if (phase !== 'running' && phase !== 'waiting') return;
    const [lost] =
      [...this.#identities].find(([place, was]) => was === undefined || identityOf(place) !== was) ?? [];
    if (lost === undefined) return;
    this.#isLost = true;
    // The pause is an input too, and comes back here.
    this.#identities.clear();
    const message = `${lost} was deleted, moved or replaced during the run. Put it back before you resume.`;
    this.#host.dispatch({ type: 'pause', reason: { code: 'no-workspace', message } });
  }
}

/** A run that works on a copy needs only the repository: its own subfolder may go with a switch of branch. */
function placesOf(plan: Plan): string[] {
  const { workspace } = plan;
  return [
    topOf(workspace),
    ...(writesInCheckout(plan) ? [workspace.path] : []),
    ...(workspace.root === undefined ? [] : [path.join(workspace.root, '.git')]),
  ];
}

function identityOf(place: string): string | undefined {
  try {
    const { dev, ino } = statSync(place, { bigint: true });
    return `${dev}:${ino}`;
  } catch {
    return undefined;
  }
}

function tryOpen(place: string): number[] {
  try {
    // A named pipe in its place must not block the engine.
    return [openSync(place, constants.O_RDONLY | constants.O_NONBLOCK)];
  } catch {
    return [];
  }
}
