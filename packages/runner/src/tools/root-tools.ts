import { ENGINE_TOOLS } from '@farero/agents';
import { fitResult } from '@farero/planner';
import { ToolRefusal } from '@farero/plugins';
import { hashText } from '@farero/store';
import type { Plan, PlanRole } from '@farero/workflows';
import { callerOf, defineRunTool, submit } from './tool.ts';

function isRoot(plan: Plan, role: PlanRole): boolean {
  return role === plan.roles[0];
}

export const askUser = defineRunTool({
  ...ENGINE_TOOLS.ask_user,
  offeredTo: isRoot,
  run: async (call, { question }) => {
    const text = hashText(question);
    return {
      question: (await submit(call, { type: 'ask', ...callerOf(call), text: text.ref }, [text])).question,
    };
  },
});

export const submitResult = defineRunTool({
  ...ENGINE_TOOLS.submit_result,
  offeredTo: isRoot,
  run: async (call, { outcome, result: given, alone: reason }) => {
    const isDue = outcome === 'success' || given !== undefined;
    const result = isDue ? await checkResult(call.host.run.plan, given, call.signal) : undefined;
    const text = result === undefined ? undefined : hashText(JSON.stringify(result));
    const alone = reason === undefined ? undefined : hashText(reason);
    await submit(
      call,
      { type: 'submit', ...callerOf(call), outcome, result: text?.ref, alone: alone?.ref },
      [text, alone].filter((given) => given !== undefined),
    );
    return { outcome };
  },
});

async function checkResult(
  { requirements: { resultSchema } }: Plan,
  result: unknown,
  signal: AbortSignal,
): Promise<unknown> {
  if (resultSchema === undefined) return result;
  const fitted = await fitResult(resultSchema, result, signal);
  if ('value' in fitted) return fitted.value;
  throw new ToolRefusal(`The result does not fit the schema in your instructions:\n${fitted.fault}`);
}
