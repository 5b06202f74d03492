import { writeFile } from 'node:fs/promises';
import type { RunView } from '@farero/history';
import type { Aim, Phase } from './aim.ts';
import { aimAtEnding, aimAtEvent, aimAtStart } from './run-aims.ts';
import { JournalCheck } from './checks/journal.ts';
import { checkResult } from './checks/result.ts';
import { readLedger } from './ledger.ts';
import type { Random } from './random.ts';
import { readStoredRun, type StoredRun } from './store.ts';
import { Faults, requireSound, type Trial } from './trial.ts';

/** A run that needs more owners than this is going round in circles. */
const MAX_OWNERS = 50;
const EXIT_WAITING = 6;

/** A task that the lead delegates. Each brief is unique. */
export interface Job {
  role: string;
  prompt: string;
}

export interface Role {
  /** As in a package. */
  definition: object;
  /** As in a script for `--simulate`. */
  steps: object[];
}

interface Team {
  /** The root first. */
  roles: Record<string, Role>;
  jobs: Job[];
  flags: string[];
  /** In the order in which the run goes through their phases. */
  aims: Partial<Record<Phase, () => Aim>>;
  /** What must hold after each owner, however it ended. */
  check?: () => string[] | Promise<string[]>;
}

/** Takes one run to its end, killing one owner after another. */
export async function driveRun(trial: Trial, team: Team): Promise<RunView> {
  const { site, random } = trial;
  const start = await install(trial, team);
  const journal = new JournalCheck();
  const answers = new Map<string, string>();
  let stored: StoredRun | undefined;

  for (let owners = 0; owners < MAX_OWNERS; owners++) {
    const args = stored ? carryOn(stored, answers, random) : start;
    const printed = await trial.run(args, {
      aim: nextAim(trial, team, stored),
      exitCodes: [0, EXIT_WAITING],
    });
    stored = readStoredRun(site.database);
    const ledger = readLedger(site.home);
    requireSound([...journal.check(stored?.events ?? [], ledger), ...((await team.check?.()) ?? [])]);
    if (printed === undefined || (stored?.status === 'waiting' && openQuestion(stored))) continue;
    const { run } = JSON.parse(printed) as { run: RunView };
    requireSound(checkResult(run, { jobs: team.jobs, ledger, answers }));
    return run;
  }
  throw new Faults(`The run had not ended after ${MAX_OWNERS} owners.`);
}

/** Installs the team as a package, and gives the command that starts it. */
async function install(trial: Trial, { roles, flags }: Team): Promise<string[]> {
  const { site } = trial;
  const each = (part: 'definition' | 'steps'): object =>
    Object.fromEntries(Object.entries(roles).map(([name, role]) => [name, role[part]]));
  const workflows = { go: { roles: Object.keys(roles), objective: 'Do the jobs.' } };
  const manifest = {
    $schema: 'https://agent-plugins.org/schemas/1.0.0/plugin.schema.json',
    name: 'soak',
    version: '1.0.0',
    extensions: { 'ai.farero': { version: '0.1', roles: each('definition'), workflows } },
  };
  await writeFile(site.at('package/plugin.json'), JSON.stringify(manifest));
  await writeFile(site.at('script.json'), JSON.stringify({ roles: each('steps') }));
  await trial.complete(['plugins', 'install', site.at('package'), '--yes']);
  const sandbox = flags.includes('--sandbox') ? [] : ['--sandbox', trial.isSandboxed ? 'auto' : 'off'];
  return ['workflows', 'start', 'soak/go', '--simulate', site.at('script.json'), ...sandbox, ...flags];
}

/** Kills that fit any run come first, and then among those of the team's own phases. Those at its ending come last. */
function nextAim(trial: Trial, { aims }: Team, stored: StoredRun | undefined): Aim | undefined {
  if (stored?.status === 'completed') return undefined;
  const wanted = (some: Team['aims']): (() => Aim)[] =>
    Object.entries(some).flatMap(([phase, aim]) => (trial.triesLeft(phase as Phase) > 0 ? aim : []));
  const general = wanted({ start: () => aimAtStart(trial), tasks: () => aimAtEvent(trial) });
  // Only the first own phase holds the run for a general kill, so a later one waits until those are over.
  const [own] = wanted(general.length > 0 ? Object.fromEntries(Object.entries(aims).slice(0, 1)) : aims);
  const choices = own ? [...general, own] : general;
  if (choices.length === 0) return wanted({ ending: () => aimAtEnding(trial) })[0]?.();
  return choices[trial.kills.length === 0 ? 0 : trial.random(0, choices.length - 1)]?.();
}

/** The next command. An interrupted run with an open question may be resumed or answered. */
function carryOn(stored: StoredRun, answers: Map<string, string>, random: Random): string[] {
  const prefersAnswer = random(0, 1) === 0;
  const question = openQuestion(stored);
  if (question === undefined || (stored.status !== 'waiting' && !prefersAnswer))
    return ['runs', 'resume', stored.id];
  const answer = `Yes to ${question}.`;
  answers.set(question, answer);
  return ['runs', 'answer', stored.id, question, answer];
}

function openQuestion({ events }: StoredRun): string | undefined {
  const answered = events.flatMap((event) => (event.type === 'question.answered' ? event.question : []));
  return events
    .flatMap((event) => (event.type === 'question.asked' ? event.question : []))
    .findLast((asked) => !answered.includes(asked));
}
