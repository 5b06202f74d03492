import { transition, type AnyMachineSnapshot, type AnyStateMachine } from 'xstate';

/** What a machine asks for on a transition. It performs none of it. */
export type Action =
  | { type: 'startRoot'; params: { role: string } }
  | { type: 'finish' | 'runTurn' | 'stopAgent' | 'runChecks' };

export interface Step<Phase> {
  phase: Phase;
  actions: Action[];
}

/** The machines have no context and no guards, so a phase and an event always lead to the same step. */
const knownSteps = new WeakMap<AnyStateMachine, Record<string, Map<string, Step<string>>>>();

/** Moves a machine by one event. An event that it has no transition for anywhere leaves it alone. */
export function step<Phase extends string>(
  machine: AnyStateMachine,
  phase: Phase,
  type: string,
): Step<Phase> {
  let known = knownSteps.get(machine);
  if (known === undefined) knownSteps.set(machine, (known = {}));
  const byType = (known[phase] ??= new Map<string, Step<string>>());
  if (!byType.has(type)) byType.set(type, computeStep(machine, phase, type));
  return byType.get(type) as Step<Phase>;
}

function computeStep(machine: AnyStateMachine, phase: string, type: string): Step<string> {
  if (!machine.events.includes(type)) return { phase, actions: [] };
  const from = machine.resolveState({ value: phase, context: {} }) as AnyMachineSnapshot;
  if (!from.can({ type })) throw new Error(`A ${machine.id} that is ${phase} cannot take ${type}.`);
  const [to, actions]: [{ value: unknown }, unknown[]] = transition(machine, from, { type });
  return { phase: to.value as string, actions: actions as Action[] };
}
