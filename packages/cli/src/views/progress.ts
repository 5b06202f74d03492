import { assertNever, elapsed, plural } from '@farero/base';
import { missWords, shortName, type Plan, type RunEvent } from '@farero/sdk';
import type { RunProgress, TaskProgress } from '../driving/run-progress.ts';
import { bold, dim, line, yellow, type Block } from '../output/blocks.ts';
import { localTime } from './words.ts';

export function runHeading(id: string, { workflow, simulate }: Plan): Block[] {
  return [line(bold(workflow), dim(` run ${id}${simulate ? ' (simulated)' : ''}`))];
}

/** A line for an event that a person would want to hear of, else none. */
export function progressLines(event: RunEvent, { tasks }: RunProgress): Block[] {
  if (event.type === 'run.waiting' && event.reason?.until !== undefined) {
    const until = localTime(event.reason.until);
    return [line(yellow(`Waiting for a model until ${until}.`), ' The run then goes on by itself.')];
  }
  if (!('task' in event)) return [];
  const task = tasks.get(event.task);
  const news = task && describeEvent(event, task);
  return task && news ? [line(`${shortName(task.role)} `, dim(task.id), ` ${news}`)] : [];
}

function describeEvent(
  event: Extract<RunEvent, { task: string }>,
  { model = '', startedAt = event.at }: TaskProgress,
): string | undefined {
  switch (event.type) {
    case 'attempt.started':
      return `started on ${model}`;
    case 'attempt.failed': {
      const { kind, message } = event.failure;
      // The further lines are the setup command's output, which cannot be read on one line.
      const reason = kind === 'setup-failed' ? message.replace(/\n.*/s, '') : message;
      return `could not go on with ${model} (${kind}): ${reason}`;
    }
    case 'question.asked':
      return `asked ${event.question}`;
    case 'question.answered':
      return `got the answer to ${event.question}`;
    case 'violation.recorded':
      return `is read-only, but ${plural(event.count, 'file')} changed in the ${event.where}`;
    case 'report.requested':
      return 'stopped without a report, and is asked for it';
    case 'check.started':
      return 'has reported, and the checks are running';
    case 'requirement.missed':
      return `missed a requirement: ${missWords(event.miss)}`;
    case 'task.completed':
      return `completed in ${elapsed(event.at - startedAt)}`;
    case 'task.failed':
      return `failed (${event.failure.kind})`;
    case 'task.cancelled':
      return `was cancelled: ${event.reason}`;
    case 'task.created':
    case 'task.started':
    case 'attempt.connected':
    case 'attempt.stopped':
    case 'turn.started':
    case 'turn.ended':
    case 'delegation.repeated':
    case 'reports.listed':
    case 'permission.used':
    case 'message.sent':
    case 'result.submitted':
    case 'finding.reported':
    case 'finding.settled':
    case 'review.started':
    case 'check.ended':
    case 'usage.recorded':
    case 'work.recorded':
    case 'host.refused':
      return undefined;
  }
  return assertNever(event);
}
