import type { Draft } from '../draft.ts';
import type { HostInput, Steering } from '../inputs.ts';
import { refuse, type Reply } from '../reply.ts';
import { ROOT_TASK } from '../state.ts';
import { answer } from './questions.ts';
import { onChecked, repeatChecks } from './requirements.ts';
import { keepWaiting, waitIfStuck } from './standstill.ts';
import { cancelRun, pauseRun, stopAttempts } from './stopping.ts';

export function onHostInput(draft: Draft, input: HostInput): Reply {
  const { phase, ending } = draft.state;
  if (ending !== undefined && phase !== 'ending')
    return refuse('run-ended', `The run has ${describe(phase)}.`);
  if (phase === 'planned' && input.type !== 'start') return refuse('not-started', 'The run has not started.');
  switch (input.type) {
    case 'start':
      return start(draft, input);
    case 'resume':
      return resume(draft, input);
    case 'record':
      draft.emit(input.event);
      return {};
    case 'finish':
      if (ending)
        draft.emit({ type: `run.${ending.outcome}`, reason: ending.reason, changes: input.changes });
      return {};
    case 'checked':
      onChecked(draft, input);
      return {};
    case 'stalled':
      waitIfStuck(draft, input.tasks);
      return {};
    case 'tick':
      return {};
    case 'pause':
    case 'cancel':
    case 'release':
    case 'send':
    case 'answer':
      return ending ? refuse('run-ended', `The run has ${describe(ending.outcome)}.`) : steer(draft, input);
  }
}

function steer(draft: Draft, input: Steering): Reply {
  switch (input.type) {
    case 'pause':
      if (draft.state.phase !== 'paused') pauseRun(draft, input.reason);
      return {};
    case 'cancel':
      cancelRun(draft, input.reason);
      return {};
    case 'release':
      if (draft.state.phase === 'waiting') stopAttempts(draft, 'suspended');
      return {};
    case 'send':
      draft.emit({ type: 'message.sent', task: ROOT_TASK, text: input.text });
      return {};
    case 'answer':
      return answer(draft, input);
  }
}

function start(
  draft: Draft,
  { objective, session, mayWait, findings = [] }: Extract<HostInput, { type: 'start' }>,
): Reply {
  if (draft.state.phase !== 'planned') return refuse('already-started', 'The run has already started.');
  draft.emit({ type: 'run.started', ...(mayWait && { mayWait }) });
  const role = draft.plan.roles[0].selector;
  draft.emit({ type: 'task.created', task: ROOT_TASK, role, prompt: objective, session });
  for (const event of findings) draft.emit(event);
  return { task: ROOT_TASK };
}

function resume(
  draft: Draft,
  { limits = {}, allowHosts = [], mayWait, first = [] }: Extract<HostInput, { type: 'resume' }>,
): Reply {
  const { wakeAt = 0 } = draft.state;
  // A flag that was not given arrives as undefined, and must not lift its limit.
  const given = Object.entries<number | undefined>(limits).filter(([, value]) => value !== undefined);
  draft.emit({
    type: 'run.resumed',
    limits: { ...draft.state.limits, ...Object.fromEntries(given) },
    ...(allowHosts.length > 0 && { allowHosts }),
    ...(mayWait !== undefined && { mayWait }),
  });
  stopAttempts(draft, 'interrupted');
  const replies = first.map((input) => onHostInput(draft, input));
  repeatChecks(draft);
  if (first.length === 0 && wakeAt > draft.now) keepWaiting(draft);
  return replies.at(-1) ?? {};
}

function describe(outcome: string): string {
  return outcome === 'cancelled' ? 'been cancelled' : outcome;
}
