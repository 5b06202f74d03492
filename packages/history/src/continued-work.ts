import type { TaskRow, TaskRows } from '@farero/store';

/** The latest task with saved work among those that `task` continues. They all share a clone. */
export function continuedWork(tasks: TaskRows, task: TaskRow | undefined): TaskRow | undefined {
  let earlier = tasks.get(task?.continues ?? '');
  while (earlier && !earlier.work?.saved) earlier = tasks.get(earlier.continues ?? '');
  return earlier;
}
