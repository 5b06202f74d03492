import type { Draft } from '../draft.ts';
import type { TextRef } from '../events.ts';
import type { TurnEnd } from '../inputs.ts';
import { SUBSTANTIAL_LENGTH } from '../report.ts';
import { childrenOf, hasNews, ROOT_TASK, type LiveTask } from '../state.ts';
import { offerReport } from './requirements.ts';
import { failTask } from './stopping.ts';

/** A turn that ends with nothing outstanding gives the task's report. If it gives none, the agent is asked once. */
export function endTurn(draft: Draft, before: LiveTask, { message, unfinished }: TurnEnd): void {
  const { id, mail, questions } = before;
  const isDue =
    mail.latest <= mail.seen && questions.length === 0 && childrenOf(draft.state, id).length === 0;
  const wasAsked = before.unfinished !== undefined;
  // Some agents always end on a tool call. After they were asked, a long message is all the report there will be.
  const offered =
    isDue && message !== undefined && (!unfinished || (wasAsked && message.length >= SUBSTANTIAL_LENGTH));
  draft.emit({ type: 'turn.ended', task: id, message, ...(offered && { offered }) });
  const task = draft.task(id);
  if (!isDue || hasNews(task)) return;

  const hasAnswered = task.held !== undefined || (id === ROOT_TASK && draft.state.verdict !== undefined);
  if (offered || (hasAnswered && (wasAsked || !unfinished))) deliverReport(draft, id, task.held);
  else if (!wasAsked) draft.emit({ type: 'report.requested', task: id, message });
  else
    failTask(draft, task, {
      kind: 'empty-report',
      message: 'The agent gave no report, even when asked for one.',
    });
}

function deliverReport(draft: Draft, task: string, report: TextRef | undefined): void {
  if (task === ROOT_TASK) offerReport(draft, report);
  else draft.emit({ type: 'task.completed', task, report });
}
