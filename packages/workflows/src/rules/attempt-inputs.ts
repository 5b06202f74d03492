import type { Draft } from '../draft.ts';
import type { TextRef } from '../events.ts';
import type { AgentInput, ToolInput } from '../inputs.ts';
import { refuse, type Reply } from '../reply.ts';
import { childrenOf, hasNews, ROOT_TASK, type LiveTask } from '../state.ts';
import { failAttempt } from './attempts.ts';
import { delegate } from './delegation.ts';
import { ask, askPermission } from './questions.ts';
import { offerReport } from './requirements.ts';
import { cancelTask, failTask } from './stopping.ts';

const ROOT_ONLY = refuse('root-only', 'Only the root may do this. Put it in your report.');

/** Takes an input from the open turn of `task`. */
export function onAttemptInput(draft: Draft, task: LiveTask, input: AgentInput | ToolInput): Reply {
  switch (input.type) {
    case 'connected':
      draft.emit({ ...input, type: 'attempt.connected' });
      return {};
    case 'turnEnded':
      endTurn(draft, task.id, input.message);
      return {};
    case 'lost':
      draft.emit({ type: 'attempt.stopped', task: task.id, attempt: input.attempt, outcome: 'interrupted' });
      return {};
    case 'failed':
      failAttempt(draft, task, input.failure, input.confirmedModel);
      return {};
    case 'delegate':
      return delegate(draft, task, input);
    case 'listed':
      if (input.through <= task.mail.listed) return {};
      draft.emit({ type: 'reports.listed', task: task.id, through: input.through });
      return {};
    case 'cancelTask':
      return cancelChild(draft, task, input.child);
    case 'permission':
      return askPermission(draft, task, input.text, input.call);
    case 'ask':
      return task.id === ROOT_TASK ? ask(draft, task, input.text) : ROOT_ONLY;
    case 'submit':
      if (task.id !== ROOT_TASK) return ROOT_ONLY;
      draft.emit({ type: 'result.submitted', task: task.id, outcome: input.outcome, result: input.result });
      return {};
  }
}

function endTurn(draft: Draft, id: string, message: TextRef | undefined): void {
  draft.emit({ type: 'turn.ended', task: id, message });
  const task = draft.task(id);
  if (hasNews(task) || task.questions.length > 0 || childrenOf(draft.state, id).length > 0) return;
  const submitted = id === ROOT_TASK && draft.state.verdict !== undefined;
  if (message === undefined && !submitted) {
    failTask(draft, task, { kind: 'empty-report', message: 'The agent ended its turn without a report.' });
  } else if (id === ROOT_TASK) offerReport(draft, message);
  else draft.emit({ type: 'task.completed', task: id, report: message });
}

function cancelChild(draft: Draft, task: LiveTask, id: string): Reply {
  const open = childrenOf(draft.state, task.id);
  const child = open.find((candidate) => candidate.id === id);
  if (child === undefined) {
    const ids = open.map((candidate) => candidate.id).join(', ') || 'none';
    return refuse('unknown-task', `That is not an open task of yours. Your open tasks: ${ids}.`);
  }
  cancelTask(draft, child, `Cancelled by ${task.id}.`);
  return { task: id };
}
