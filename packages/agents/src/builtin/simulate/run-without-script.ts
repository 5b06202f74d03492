import { awaitAssignments, delegateToAll, describeOutcomes, type Assignment } from '../shared/team.ts';
import type { Turn } from '../shared/turn.ts';

/** Delegates to every role and quotes the reports. A later turn reports on the `earlier` assignments again. */
export async function runWithoutScript(
  turn: Turn,
  role: string,
  earlier?: Assignment[],
): Promise<Assignment[]> {
  const assignments = earlier ?? (await delegateToAll(turn, `Simulated brief from ${role}.`));
  const outcomes = await awaitAssignments(turn, assignments);
  const label = `Simulated report from ${role}, standing in for ${turn.model}. No model was called.`;
  await turn.say(outcomes.length === 0 ? label : `${label}\n\n${describeOutcomes(outcomes)}`);
  return assignments;
}
