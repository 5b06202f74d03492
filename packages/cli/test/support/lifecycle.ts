import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { openDatabase, resolveHome } from '@farero/store';
import { createMachine, type Machine } from './farero.ts';
import { writeTeam } from './team.ts';

export const PLAN = ['workflows', 'plan', 'team/build', '--simulate', '--sandbox', 'off'];
export const START = PLAN.with(1, 'start');

/** A machine whose working folder is a repository that holds the package `team`. */
export async function createProject() {
  const machine = createMachine();
  await machine.git('init', '-b', 'main');
  writeTeam(machine);
  return machine;
}

export async function commit(machine: Machine) {
  await machine.git('add', '.');
  await machine.git('commit', '-m', 'Work');
  return (await machine.git('rev-parse', 'HEAD')).trim();
}

export async function refusal(machine: Machine, args: string[], options?) {
  const { exitCode, receipt } = await machine.json(args, options);
  return { exitCode, ...receipt.error };
}

export const projectText = (machine: Machine) => readFileSync(path.join(machine.work, 'farero.json'), 'utf8');

export const storedDigests = (machine: Machine) =>
  new Set(readdirSync(path.join(machine.home, 'revisions')).map((name) => name.replace('-', ':')));

export const storedFile = (machine: Machine, digest: string, file: string) =>
  path.join(machine.home, 'revisions', digest.replace(':', '-'), file);

/** As if the hours for which revisions are held had passed. */
export function endHolds(machine: Machine) {
  const database = openDatabase(resolveHome(machine.env));
  database.statement('UPDATE revisions SET held_until = held_until - 25 * 3600000').run();
  database.close();
}
