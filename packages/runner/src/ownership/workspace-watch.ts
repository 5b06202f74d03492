import { addAbortListener } from 'node:events';
import { closeSync, constants, openSync, statSync } from 'node:fs';
import path from 'node:path';
import { POLL_MS } from '@farero/history';
import { topOf } from '@farero/sandbox';
import { writesInCheckout, type Plan } from '@farero/workflows';
import { repeatUntil } from '../host/clock.ts';
import type { HostPort } from '../host/host-port.ts';

type Port = Pick<HostPort, 'run' | 'clock' | 'dispatch'>;

/** Pauses a run whose workspace is deleted, moved or replaced: what its agents did from then on would be lost. */
export class WorkspaceWatch {
  readonly #host: Port;
  /** The device and inode of each watched path when this owner took the run. */
  #identities = new Map<string, string | undefined>();
  #isLost = false;

  constructor(host: Port) {
    this.#host = host;
  }

  get isLost(): boolean {
    return this.#isLost;
  }

  watch(until: AbortSignal): void {
    const places = placesOf(this.#host.run.plan);
    // Held open, since a new folder can otherwise get the inode number of a deleted one.
    const handles = places.flatMap(tryOpen);
    this.#identities = new Map(places.map((place) => [place, identityOf(place)]));
    repeatUntil(until, this.#host.clock, POLL_MS, () => this.check());
    addAbortListener(until, () => {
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
    // The pause below is an input too, so it calls this method again.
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
