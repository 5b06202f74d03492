import type { RunView } from './run-view.ts';

/** Those that can still be answered: one dies with its task. */
export function openQuestions({ questions, tasks }: RunView): RunView['questions'] {
  const live = new Set(tasks.filter((task) => task.endedAt === undefined).map((task) => task.id));
  return questions.filter(({ answer, task }) => answer === undefined && live.has(task));
}
