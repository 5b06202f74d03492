import { nameSome } from '@farero/base';
import { waitsForQuota } from '@farero/sdk';
import type { RunOutline } from '../../server/outline.ts';

/** What a task that is neither at work nor ended is waiting for. */
export function describeWait(run: RunOutline, id: string): string | undefined {
  const task = run.tasks.find((other) => other.id === id);
  if (task?.status !== 'queued' && task?.status !== 'waiting') return undefined;
  if (run.status === 'paused' || run.status === 'interrupted') return 'It waits for the run to be resumed.';
  if (run.openQuestions.some((question) => question.task === id)) return 'It waits for your answer.';
  if (task.status === 'queued') return 'It has not started. It waits for another task to make room.';
  const members = run.tasks.filter(({ parent, endedAt }) => parent === id && endedAt === undefined);
  if (members.length > 0) return `It waits for ${nameSome(members.map((member) => member.id))}.`;
  if (task.parent === undefined && run.checkRound.isRunning) return 'It waits for the checks.';
  return waitsForQuota(run) ? 'It waits for a model.' : undefined;
}
