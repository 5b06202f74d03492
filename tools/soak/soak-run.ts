import { setTimeout } from 'node:timers/promises';
import type { RunView } from '@farero/history';
import { Audit } from './audit.ts';
import type { Random } from './random.ts';
import type { Command, Site } from './site.ts';
import { countEvents, readStoredRun, type StoredRun } from './store.ts';
import { writeManifest, writeScript } from './team.ts';

const MAX_KILLS = 12;
/** A kill comes after up to this many new events and then a delay, so it can fall anywhere on any machine. */
const MAX_EVENTS = 30;
const LONGEST_DELAY_MS = 150;
const POLL_MS = 10;
/** A run that needs more owners than this is going round in circles. */
const MAX_OWNERS = 50;

/** Shared by the runs of a soak. */
export interface Soak {
  /** The command under test. */
  farero: string;
  /** Kills that no run has made or is about to make. */
  killsLeft: number;
}

export interface Outcome {
  /** The last event that each killed owner had stored. */
  kills: string[];
  faults: string[];
  run?: RunView;
}

/** Takes one run to its end, or to its first fault, killing one owner after another. */
export async function soakRun(soak: Soak, site: Site, sandbox: string, random: Random): Promise<Outcome> {
  await site.prepare(soak.farero, writeManifest(random), writeScript(random));
  const audit = new Audit(site);
  const answers = new Map<string, string>();
  const kills: string[] = [];
  let args = ['workflows', 'start', 'soak/go', '--simulate', site.script, '--sandbox', sandbox];

  for (let owners = 0; owners < MAX_OWNERS; owners++) {
    const killAt = countEvents(site.database) + random(1, MAX_EVENTS);
    const delayMs = random(0, LONGEST_DELAY_MS);
    const isDoomed = soak.killsLeft > 0 && kills.length < MAX_KILLS;
    if (isDoomed) soak.killsLeft -= 1;
    const owner = site.launch(process.execPath, [soak.farero, '--json', ...args]);
    const wasSent = isDoomed && (await kill(owner, site, killAt, delayMs));
    const { signal, exitCode, stdout, stderr } = await owner;

    const faults = await audit.checkAftermath();
    const stored = faults.length > 0 ? undefined : readStoredRun(site.database);
    const wasKilled = wasSent && signal === 'SIGKILL';
    // One that had already let go of the run was no longer its owner.
    if (wasKilled && stored?.status === 'running') kills.push(stored.events.at(-1)?.type ?? '');
    else if (isDoomed) soak.killsLeft += 1;
    if (faults.length > 0) return { kills, faults };

    if (!wasKilled && exitCode === 0) {
      const { run } = JSON.parse(stdout) as { run: RunView };
      return { kills, faults: audit.checkResult(run, answers), run };
    }
    if (stored === undefined || (!wasKilled && (exitCode !== 6 || stored.status !== 'waiting'))) {
      const ending = `farero ${args.join(' ')} ended with ${signal ?? String(exitCode)}`;
      return { kills, faults: [`${ending}:\n${stderr}\n${stdout.slice(0, 1000)}`] };
    }
    args = carryOn(stored, answers, random);
  }
  return { kills, faults: [`The run had not ended after ${MAX_OWNERS} owners.`] };
}

/** Whether the signal was sent. A new event shows that the process has become the owner. */
async function kill(owner: Command, site: Site, events: number, delayMs: number): Promise<boolean> {
  const isAlive = (): boolean => owner.exitCode === null && owner.signalCode === null;
  while (isAlive() && countEvents(site.database) < events) await setTimeout(POLL_MS);
  await setTimeout(delayMs);
  return owner.kill('SIGKILL');
}

/** The next command. An interrupted run with an open question may be resumed or answered. */
function carryOn({ id, status, events }: StoredRun, answers: Map<string, string>, random: Random): string[] {
  const prefersAnswer = random(0, 1) === 0;
  const question = events
    .flatMap((event) => (event.type === 'question.asked' ? [event.question] : []))
    .findLast((asked) => !answers.has(asked));
  if (question === undefined || (status !== 'waiting' && !prefersAnswer)) return ['runs', 'resume', id];
  const answer = `Yes to ${question}.`;
  answers.set(question, answer);
  return ['runs', 'answer', id, question, answer];
}
