import { Draft } from './draft.ts';
import type { Effect } from './effects.ts';
import type { RunEvent } from './events.ts';
import type { Input } from './inputs.ts';
import type { Plan } from './plan.ts';
import { refuse, type Reply } from './reply.ts';
import { advance, nextDeadline } from './rules/advance.ts';
import { onAttemptInput } from './rules/attempt-inputs.ts';
import { onHostInput } from './rules/host-inputs.ts';
import { findTask, type RunState } from './state.ts';

export interface Decision {
  /** To be stored, all or none, before any effect is carried out. */
  events: RunEvent[];
  state: RunState;
  effects: Effect[];
  reply: Reply;
  /** When the host must send a `tick`, if nothing else happens first. */
  deadline?: number;
}

/** Takes one input at time `now`, and everything that follows from it. */
export function decide(plan: Plan, state: RunState, input: Input, now: number): Decision {
  const draft = new Draft(plan, state, now);
  const reply = onInput(draft, input);
  advance(draft);
  return { ...outcomeOf(draft), reply };
}

/** The state, effects and deadline that follow from stored events. An earlier release may have decided them. */
export function follow(
  plan: Plan,
  state: RunState,
  events: RunEvent[],
  now: number,
): Omit<Decision, 'reply'> {
  const draft = new Draft(plan, state, now);
  for (const event of events) draft.apply(event);
  return outcomeOf(draft);
}

function outcomeOf(draft: Draft): Omit<Decision, 'reply'> {
  return {
    events: draft.events,
    state: draft.state,
    effects: withoutCutWork(draft),
    deadline: nextDeadline(draft),
  };
}

function onInput(draft: Draft, input: Input): Reply {
  if (!('attempt' in input)) return onHostInput(draft, input);
  if (input.type === 'turnEnded' && input.usage) {
    // The usage is recorded even if the turn was cut just as it ended, because it has been paid for.
    const { task, attempt, usage } = input;
    onHostInput(draft, { type: 'record', event: { type: 'usage.recorded', task, attempt, usage } });
  }
  const task = findTask(draft.state, input.task);
  if (task?.phase === 'inTurn' && task.attemptCount === input.attempt)
    return onAttemptInput(draft, task, input);
  return refuse('turn-over', 'Your turn is over. Tools work only during a turn.');
}

/** Drops the turns and checks that the same decision goes on to cut, so that the host never starts them. */
function withoutCutWork({ effects, state }: Draft): Effect[] {
  const stoppedAt = new Map<string, number>();
  effects.forEach((effect, index) => {
    if (effect.type === 'stopAgent') stoppedAt.set(effect.task, index);
  });
  return effects.filter((effect, index) => {
    if (effect.type === 'runChecks') return state.phase === 'running';
    return effect.type !== 'runTurn' || index > (stoppedAt.get(effect.turn.task) ?? -1);
  });
}
