import { formatModelChoice, shortName, type TaskView } from '@farero/sdk';

const SHOWN_WHOLE = 100;
const EXAMPLES = 3;

export interface Folded {
  shown: TaskView[];
  /** How many tasks of each kind are left out. */
  hidden: Map<string, number>;
}

/** Of a large run, keeps the first few tasks of each kind and their ancestors, so that the odd one stands out. */
export function foldTasks(tasks: TaskView[], all: boolean): Folded {
  if (all || tasks.length <= SHOWN_WHOLE) return { shown: tasks, hidden: new Map() };
  const parents = new Map(tasks.map(({ id, parent }) => [id, parent]));
  const [seen, hidden] = [new Map<string, number>(), new Map<string, number>()];
  const kept = new Set<string>();
  for (const task of tasks) {
    if (count(seen, kindOf(task)) > EXAMPLES) continue;
    for (let id: string | undefined = task.id; id !== undefined; id = parents.get(id)) kept.add(id);
  }
  for (const task of tasks) if (!kept.has(task.id)) count(hidden, kindOf(task));
  return { shown: tasks.filter(({ id }) => kept.has(id)), hidden };
}

function kindOf({ role, status, attempts, error }: TaskView): string {
  const models = [...new Set(attempts.map(formatModelChoice))].join(' → ');
  const why = status === 'failed' && error ? `: ${error.kind}` : '';
  return `${shortName(role)} ${status}${models === '' ? '' : ` on ${models}`}${why}`;
}

function count(counts: Map<string, number>, kind: string): number {
  const total = (counts.get(kind) ?? 0) + 1;
  counts.set(kind, total);
  return total;
}
