import { assertNever, plural } from '@farero/base';
import { costFigure, formatModelChoice, limitWords, missWords, type RunEvent, type Usage } from '@farero/sdk';
import { dim, line, type Block } from '../output/blocks.ts';
import { localTime } from './words.ts';

/** Fixed widths, so that a journal lines up while it is still being written. */
export function eventLine(event: RunEvent): Block {
  const task = 'task' in event ? event.task : '';
  const columns = `${task.padEnd(4)} ${event.type.padEnd(19)} ${detailOf(event)}`.trimEnd();
  return line(dim(`${String(event.seq).padStart(4)}  ${localTime(event.at)}  `), columns);
}

function detailOf(event: RunEvent): string {
  switch (event.type) {
    case 'run.waiting':
    case 'run.paused':
    case 'run.completed':
    case 'run.failed':
    case 'run.cancelled':
      return event.reason?.message ?? '';
    case 'run.resumed':
      return [limitWords(event.limits), ...(event.allowHosts ?? []).map((host) => `allows ${host}`)].join(
        ', ',
      );
    case 'host.refused':
      return event.host;
    case 'run.ending':
    case 'attempt.stopped':
    case 'result.submitted':
      return event.outcome;
    case 'task.created':
      return event.parent === undefined ? event.role : `${event.role}, for ${event.parent}`;
    case 'task.failed':
    case 'attempt.failed':
      return `${event.failure.kind}: ${event.failure.message}`;
    case 'task.cancelled':
      return event.reason;
    case 'attempt.started':
      return formatModelChoice(event.model);
    case 'attempt.connected':
      return event.confirmedModel === null ? 'model not confirmed' : `confirmed ${event.confirmedModel}`;
    case 'turn.started':
      return event.opening;
    case 'delegation.repeated':
      return event.child;
    case 'question.asked':
    case 'question.answered':
      return event.question;
    case 'usage.recorded':
      return usageWords(event.usage);
    case 'finding.reported':
      return `${event.finding}, ${event.severity}, at ${event.place.file}:${event.place.line}`;
    case 'finding.settled':
      return `${event.finding} ${event.verdict}${event.of === undefined ? '' : ` of ${event.of}`}`;
    case 'review.started':
      return `files ${event.files.slice(0, 12)}`;
    case 'check.ended':
      return event.passed ? 'passed' : 'failed';
    case 'requirement.missed':
      return missWords(event.miss);
    case 'work.recorded':
      return event.work.saved?.branch ?? event.work.unsaved?.reason ?? '';
    case 'violation.recorded':
      return `${plural(event.count, 'file')} in the ${event.where}`;
    case 'run.started':
    case 'task.started':
    case 'task.completed':
    case 'turn.ended':
    case 'reports.listed':
    case 'permission.used':
    case 'message.sent':
    case 'report.requested':
    case 'check.started':
      return '';
  }
  return assertNever(event);
}

/** An event with no tokens adds to the cost, or corrects an estimate of it. */
function usageWords(usage: Usage): string {
  const { inputTokens, outputTokens, cost } = usage;
  if (inputTokens !== null || outputTokens !== null)
    return `tokens in ${inputTokens ?? 'unknown'}, out ${outputTokens ?? 'unknown'}`;
  if (cost === null) return 'cost unknown';
  const amount = costFigure({ ...usage, cost: Math.abs(cost), assumedCost: undefined });
  return `cost ${cost < 0 ? '-' : '+'}${amount}`;
}
