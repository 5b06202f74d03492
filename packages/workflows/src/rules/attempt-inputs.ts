import type { Draft } from '../draft.ts';
import type { TextRef } from '../events.ts';
import type { AgentInput, ToolInput } from '../inputs.ts';
import { refuse, type Reply } from '../reply.ts';
import { childrenOf, hasNews, ROOT_TASK, type LiveTask } from '../state.ts';
import { failAttempt } from './attempts.ts';
import { delegate } from './delegation.ts';
import { cancelTask, completeTask, failTask } from './stopping.ts';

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
    case 'ask':
    case 'submit':
      if (task.id === ROOT_TASK) return onRootTool(draft, input);
      return refuse('root-only', 'Only the root may do this. Put it in your report.');
  }
}

function endTurn(draft: Draft, id: string, message: TextRef | undefined): void {
  draft.emit({ type: 'turn.ended', task: id, message });
  const task = draft.task(id);
  if (hasNews(task) || task.questions.length > 0 || childrenOf(draft.state, id).length > 0) return;
  const submitted = id === ROOT_TASK && draft.state.verdict !== undefined;
  if (message !== undefined || submitted) completeTask(draft, task, message);
  else failTask(draft, task, { kind: 'empty-report', message: 'The agent ended its turn without a report.' });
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

function onRootTool(draft: Draft, input: Extract<ToolInput, { type: 'ask' | 'submit' }>): Reply {
  if (input.type === 'submit') {
    draft.emit({ type: 'result.submitted', task: ROOT_TASK, outcome: input.outcome, result: input.result });
    return {};
  }
  const question = `q${draft.state.questionCount + 1}`;
  draft.emit({ type: 'question.asked', task: ROOT_TASK, question, text: input.text });
  return { question };
}
