import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';

/** The files that agents have signed: one in each conversation's state folder. */
export function findLedgers(home: string): string[] {
  const runs = path.join(home, 'runs');
  return readdirSync(runs, { recursive: true, encoding: 'utf8' })
    .filter((file) => path.basename(file) === 'ledger')
    .map((file) => path.join(runs, file));
}

/** Each task's lines, oldest first: one for each turn that got as far as its work. */
export function readLedger(home: string): Map<string, string[]> {
  const ledger = new Map<string, string[]>();
  for (const line of findLedgers(home).flatMap((file) => readFileSync(file, 'utf8').split('\n'))) {
    const [task = ''] = line.split(' ');
    if (task !== '') ledger.set(task, [...(ledger.get(task) ?? []), line]);
  }
  return ledger;
}
