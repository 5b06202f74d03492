import type { RunView } from './run-view.ts';

/** The unanswered questions of tasks that have not ended. */
export function openQuestions({ questions, tasks }: RunView): RunView['questions'] {
  const live = new Set(tasks.filter((task) => task.endedAt === undefined).map((task) => task.id));
  return questions.filter(({ answer, task }) => answer === undefined && live.has(task));
}
