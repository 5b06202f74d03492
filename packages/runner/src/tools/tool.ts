import type { Kit } from '@farero/planner';
import { Refusal, type Definition, type RunningCommands, type Site } from '@farero/plugins';
import type { TaskServers } from '@farero/providers';
import type { Text } from '@farero/store';
import type { Caller, Input, Plan, PlanRole, Reply } from '@farero/workflows';
import { z } from 'zod';
import type { Host } from '../host/host.ts';
import type { Watchdog } from '../host/watchdog.ts';
import type { OpenCalls } from './open-calls.ts';

/** The attempt that a bearer token stands for. */
export interface Bearer extends Caller {
  role: PlanRole;
  watchdog: Watchdog;
  calls: OpenCalls;
  /** For the package commands that it runs. */
  site: Site;
  commands: RunningCommands;
  servers?: TaskServers;
  /** Aborts when the attempt is over, which voids its token. */
  signal: AbortSignal;
}

export interface Call {
  host: Host;
  bearer: Bearer;
  /** Aborts when the agent no longer waits for the result. */
  signal: AbortSignal;
}

export interface Tool<Arguments = unknown> extends Definition<Call, Arguments> {
  /** Whether the tool exists for this role. */
  offeredTo(plan: Plan, role: PlanRole, kit: Kit): boolean;
}

export function defineTool<Shape extends z.ZodRawShape>(
  tool: Omit<Tool<z.infer<z.ZodObject<Shape>>>, 'input'> & { input: Shape },
): Tool {
  return { ...tool, input: z.strictObject(tool.input) };
}

/** Sends an input to the run, and throws its refusal. */
export async function submit({ host }: Call, input: Input, texts?: Text[]): Promise<Reply> {
  const reply = await host.request(input, texts);
  if (reply.refusal) throw new Refusal(reply.refusal.message);
  return reply;
}

export function callerOf({ bearer: { task, attempt } }: Call): Caller {
  return { task, attempt };
}
