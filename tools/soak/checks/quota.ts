import type { RunEvent } from '@farero/workflows';

/** The run waited, left the model alone until it was back, and then went on with the task that had met the limit. */
export function checkQuotaWait(events: RunEvent[]): string[] {
  const wait = events.find((event) => event.type === 'run.waiting');
  const limit = events.find((event) => event.type === 'attempt.failed');
  const until = wait?.reason?.until;
  if (wait === undefined || limit === undefined || until === undefined)
    return ['The run never waited for its quota.'];
  const later = events.filter((event) => event.seq > wait.seq);
  const faults = later
    .filter((event) => event.type === 'attempt.started' && event.at < until)
    .map(({ seq }) => `Event ${seq} started an attempt before the quota was back.`);
  const isDone = later.some((event) => event.type === 'task.completed' && event.task === limit.task);
  return isDone ? faults : [...faults, `${limit.task} did not go on after the wait.`];
}
