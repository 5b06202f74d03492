import { transition, type AnyMachineSnapshot, type AnyStateMachine, type EventObject } from 'xstate';

const noop = (): void => undefined;

/** No actor runs the machines. `transition` returns these actions, and `Draft` turns them into effects. */
export const actions = { startRoot: noop, finish: noop, runTurn: noop, stopAgent: noop, runChecks: noop };

export type Action = keyof typeof actions;

/** The transition of an event that is legal in a phase, and leaves the machine there. */
export const stay = {};

type EventsIn<State> = State extends { on: infer On } ? keyof On : never;
type Difference<A, B> = Exclude<A, B> | Exclude<B, A>;

/** Fails the type check, with the event's name, if no state lists one of `Event` or a state lists any other. */
export type ListsEveryEvent<States, Event extends EventObject> = Record<
  Difference<Event['type'], EventsIn<States[keyof States]>> & string,
  never
>;

export interface Step<Phase> {
  phase: Phase;
  actions: Action[];
}

/**
 * Makes the function that moves `machine` by one event, and throws if the phase does not list that event.
 * It remembers each result: with no context and no guards, a phase and an event always give the same step.
 */
export function createStep<Phase extends string>(
  machine: AnyStateMachine,
): (phase: Phase, type: string) => Step<Phase> {
  const known: Partial<Record<Phase, Map<string, Step<Phase>>>> = {};
  return (phase, type) => {
    const byType = (known[phase] ??= new Map<string, Step<Phase>>());
    let step = byType.get(type);
    if (step === undefined) byType.set(type, (step = computeStep(machine, phase, type)));
    return step;
  };
}

function computeStep<Phase extends string>(
  machine: AnyStateMachine,
  phase: Phase,
  type: string,
): Step<Phase> {
  // Not `snapshot.can`, which is false for a transition with no target and no action.
  if (!machine.states[phase]?.transitions.has(type))
    throw new Error(`A ${machine.id} that is ${phase} cannot take ${type}.`);
  const from = machine.resolveState({ value: phase, context: {} }) as AnyMachineSnapshot;
  const [to, asked]: [{ value: unknown }, EventObject[]] = transition(machine, from, { type });
  return { phase: to.value as Phase, actions: asked.map((action) => action.type as Action) };
}
