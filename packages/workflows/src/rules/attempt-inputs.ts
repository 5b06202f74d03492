import type { Draft } from '../draft.ts';
import type { AgentInput, ToolInput } from '../inputs.ts';
import { refuse, type Reply } from '../reply.ts';
import { childrenOf, ROOT_TASK, type LiveTask, type RunState } from '../state.ts';
import { failAttempt, wantsTurn } from './attempts.ts';
import { delegate } from './delegation.ts';
import { reportFinding, settleFinding } from './findings.ts';
import { ask, askPermission } from './questions.ts';
import { endTurn } from './reports.ts';
import { cancelTask } from './stopping.ts';

const ROOT_ONLY = refuse('root-only', 'Only the root may do this. Put it in your report.');

/** Takes an input from the open turn of `task`. */
export function onAttemptInput(draft: Draft, task: LiveTask, input: AgentInput | ToolInput): Reply {
  switch (input.type) {
    case 'connected':
      draft.emit({ ...input, type: 'attempt.connected' });
      return {};
    case 'reviewing':
      // A later attempt goes on with the same review, so the files that the first one saw count.
      if (task.reviews === undefined)
        draft.emit({ type: 'review.started', task: task.id, files: input.files });
      return {};
    case 'turnEnded':
      endTurn(draft, task, input);
      return {};
    case 'lost':
      draft.emit({ type: 'attempt.stopped', task: task.id, attempt: input.attempt, outcome: 'interrupted' });
      return {};
    case 'failed':
      failAttempt(draft, task, input);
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
    case 'reportFinding':
      return reportFinding(draft, task, input);
    case 'settleFinding':
      return task.id === ROOT_TASK ? settleFinding(draft, input) : ROOT_ONLY;
    case 'submit':
      if (task.id !== ROOT_TASK) return ROOT_ONLY;
      draft.emit({
        type: 'result.submitted',
        task: task.id,
        outcome: input.outcome,
        result: input.result,
        alone: input.alone,
      });
      return {};
  }
}

function cancelChild(draft: Draft, task: LiveTask, id: string): Reply {
  const open = childrenOf(draft.state, task.id);
  const child = open.find((candidate) => candidate.id === id);
  if (child === undefined) {
    const ids = open.map((candidate) => candidate.id).join(', ') || 'none';
    return refuse('unknown-task', `That is not an open task of yours. Your open tasks: ${ids}.`);
  }
  if (waitsForModel(draft.state, child)) {
    return refuse(
      'task-blocked',
      `${id} is held up by a limit, a login or an outage, and will go on. End your turn to wait.`,
    );
  }
  cancelTask(draft, child, `Cancelled by ${task.id}.`);
  return { task: id };
}

/** Whether the task or one below it lacks a model for now. Cancelling it would let the run succeed without its work. */
function waitsForModel(state: RunState, task: LiveTask): boolean {
  return wantsTurn(task) || childrenOf(state, task.id).some((child) => waitsForModel(state, child));
}
