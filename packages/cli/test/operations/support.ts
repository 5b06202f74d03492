import { readdirSync } from 'node:fs';
import path from 'node:path';
import { openDatabase, resolveHome } from '@farero/store';
import { FARERO, type Machine } from '../support/farero.ts';

const PRELOAD = new URL('../../../store/test/fixtures/kill-at.mjs', import.meta.url).href;

/** Whether the command got as far as that point, and so was killed. */
export async function killAt(machine: Machine, point: number | 'receipt', args: string[]) {
  const env = { KILL_AT: String(point) };
  const ended = await machine.launch(process.execPath, ['--import', PRELOAD, FARERO, ...args], { env });
  return ended.signal === 'SIGKILL';
}

export function query(machine: Machine, sql: string) {
  const database = openDatabase(resolveHome(machine.env));
  try {
    return database.statement(sql).all();
  } finally {
    database.close();
  }
}

export function lockFiles(machine: Machine) {
  return readdirSync(path.join(machine.home, 'scratch')).filter((name) => name.startsWith('operation-'));
}
