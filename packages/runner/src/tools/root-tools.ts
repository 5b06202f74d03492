import { nameText } from '@farero/store';
import type { Plan, PlanRole } from '@farero/workflows';
import { z } from 'zod';
import { callerOf, defineTool, someText, submit } from './tool.ts';

function isRoot(plan: Plan, role: PlanRole): boolean {
  return role === plan.roles[0];
}

export const askUser = defineTool({
  name: 'ask_user',
  description:
    'Ask the person who started the run. Returns at once; end your turn, and the answer will wake you.',
  input: { question: someText.describe('The question, with all that is needed to answer it.') },
  offeredTo: isRoot,
  run: (call, { question }) => {
    const text = nameText(question);
    return { question: submit(call, { type: 'ask', ...callerOf(call), text: text.ref }, [text]).question };
  },
});

export const submitResult = defineTool({
  name: 'submit_result',
  description:
    'Record the outcome of the run for programs to read. "failure" fails the run. The last call counts. Still end with your report.',
  input: {
    outcome: z.enum(['success', 'failure']),
    result: z.unknown().optional().describe('Any JSON value.'),
  },
  offeredTo: isRoot,
  run: (call, { outcome, result }) => {
    const text = result === undefined ? undefined : nameText(JSON.stringify(result));
    submit(call, { type: 'submit', ...callerOf(call), outcome, result: text?.ref }, text && [text]);
    return { outcome };
  },
});
