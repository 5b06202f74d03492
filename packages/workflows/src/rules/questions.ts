import type { Draft } from '../draft.ts';
import type { TextRef } from '../events.ts';
import type { Steering } from '../inputs.ts';
import { refuse, type Reply } from '../reply.ts';
import type { LiveTask } from '../state.ts';

export function ask(draft: Draft, task: LiveTask, text: TextRef, call?: string): Reply {
  if (draft.plan.unattended) {
    return refuse(
      'unattended',
      'Nobody is there to answer. Decide for yourself and say so in your report, or report what stops you.',
    );
  }
  const question = `q${draft.state.questionCount + 1}`;
  draft.emit({ type: 'question.asked', task: task.id, question, text, call });
  return { question };
}

export function askPermission(draft: Draft, task: LiveTask, text: TextRef, call: string): Reply {
  if (task.grants.includes(call)) {
    draft.emit({ type: 'permission.used', task: task.id, call });
    return { granted: true };
  }
  const question = task.questions.find((id) => task.requests[id] === call);
  return question === undefined ? ask(draft, task, text, call) : { question };
}

export function answer(
  draft: Draft,
  { question, text, approves }: Extract<Steering, { type: 'answer' }>,
): Reply {
  const asker = draft.state.tasks.find((task) => task.questions.includes(question));
  if (asker === undefined) {
    const open = draft.state.tasks.flatMap((task) => task.questions).join(', ') || 'none';
    return refuse('question-not-open', `${question} is not an open question. Open questions: ${open}.`);
  }
  const granted = asker.requests[question] === undefined ? undefined : approves === true;
  draft.emit({ type: 'question.answered', task: asker.id, question, text, granted });
  return {};
}
