// What agents write down for the soak, each in its conversation's state folder, which outlasts its process.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';

/** Each task's lines, oldest first: one for each turn that got as far as its work. */
export function readLedger(home: string): Map<string, string[]> {
  const ledger = new Map<string, string[]>();
  for (const line of readLines(home, 'ledger')) {
    const [task = ''] = line.split(' ');
    ledger.set(task, [...(ledger.get(task) ?? []), line]);
  }
  return ledger;
}

/** The marks that agents have made in a phase, each after a step that it names. A repeated step is marked again. */
export function readMarks(home: string, phase: string): string[] {
  return readLines(home, 'marks').flatMap((line) =>
    line.startsWith(`${phase} `) ? line.slice(phase.length + 1) : [],
  );
}

function readLines(home: string, name: string): string[] {
  return foldersIn(path.join(home, 'runs'))
    .flatMap(foldersIn)
    .map((conversation) => path.join(conversation, 'state/simulate', name))
    .filter((file) => existsSync(file))
    .flatMap((file) => readFileSync(file, 'utf8').split('\n').slice(0, -1));
}

/** Empty if `folder` is a file, or has just been removed. */
export function foldersIn(folder: string): string[] {
  try {
    return readdirSync(folder, { withFileTypes: true })
      .filter((entry) => entry.isDirectory())
      .map((entry) => path.join(folder, entry.name));
  } catch {
    return [];
  }
}
