import { ToolError } from '../shared/tool-client.ts';
import { awaitTasks, describeOutcomes } from '../shared/team.ts';
import type { Turn } from '../shared/turn.ts';
import { fail } from './fail.ts';
import { fillArguments, fillText } from './placeholders.ts';
import { runCommand } from './run-command.ts';
import type { Step } from './script.schema.ts';

export interface Progress {
  /** The index of the step that the next turn starts with. */
  next: number;
  /** What the latest step with a result gave. */
  result: unknown;
}

export async function runScript(turn: Turn, steps: Step[], progress?: Progress): Promise<Progress> {
  let { next, result }: Progress = progress ?? { next: 0, result: '' };
  // An empty turn would be a failure, so a role that is woken after its last step repeats its report.
  const ahead = next < steps.length ? steps.slice(next) : steps.filter((step) => 'say' in step).slice(-1);
  for (const step of ahead) {
    turn.signal.throwIfAborted();
    next += 1;
    if ('wait' in step && step.wait === 'prompt') break;
    result = await runStep(turn, step, result);
  }
  return { next, result };
}

/** Gives the step's result, or the one before it if it has none. */
async function runStep(turn: Turn, step: Step, result: unknown): Promise<unknown> {
  const values = { prompt: turn.prompt, result };
  if ('call' in step) return call(turn, step.call, fillArguments(step.arguments ?? {}, values));
  if ('wait' in step) return describeOutcomes([...(await awaitTasks(turn)).values()]);
  if ('run' in step) return runCommand(turn, step);

  if ('say' in step) await turn.say(fillText(step.say, values));
  else if ('usage' in step) await turn.reportUsage(step.usage);
  else if ((step.model ?? turn.model) === turn.model && fillText(step.if ?? 'always', values) !== '')
    fail(step);
  return result;
}

/** A refusal becomes the step's result, so the script carries on as a model would. */
async function call(turn: Turn, tool: string, args: Record<string, unknown>): Promise<unknown> {
  try {
    return await turn.callAnyTool(tool, args);
  } catch (error) {
    if (error instanceof ToolError) return { error: error.message };
    throw error;
  }
}
