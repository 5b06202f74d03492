import type { RunResources } from '@farero/planner';
import {
  ToolRefusal,
  type RunningCommands,
  type CommandEnvironment,
  type RepositorySkill,
  type ToolDefinition,
} from '@farero/plugins';
import type { TaskServers } from '@farero/providers';
import type { Text } from '@farero/store';
import type { Caller, Input, Plan, PlanRole, Reply } from '@farero/workflows';
import { z } from 'zod';
import type { Places } from '../findings/places.ts';
import type { HostPort } from '../host/host-port.ts';
import type { IdleWatchdog } from '../host/idle-watchdog.ts';
import type { OpenCalls } from './open-calls.ts';

export type ToolHost = Pick<
  HostPort,
  'engine' | 'run' | 'resources' | 'masker' | 'log' | 'clock' | 'request' | 'blockTask' | 'abandon'
>;

/** The attempt that a bearer token stands for. */
export interface ToolCaller extends Caller {
  role: PlanRole;
  watchdog: IdleWatchdog;
  calls: OpenCalls;
  contact: { onRequest(): void; onListed(): void };
  /** Where its package commands run. */
  environment: CommandEnvironment;
  commands: RunningCommands;
  servers?: TaskServers;
  places: Places;
  skills: readonly RepositorySkill[];
  /** Aborts when the attempt is over, which voids its token. */
  signal: AbortSignal;
}

export interface Call {
  host: ToolHost;
  caller: ToolCaller;
  /** The arguments before secrets were masked in them. Nothing of this may be stored. */
  unmasked?: unknown;
  /** Aborts when the agent no longer waits for the result. */
  signal: AbortSignal;
}

export interface Tool<Arguments = unknown> extends ToolDefinition<Call, Arguments> {
  /** Whether the tool exists for this role. */
  offeredTo(plan: Plan, role: PlanRole, resources: RunResources): boolean;
}

export function defineRunTool<Shape extends z.ZodRawShape>(
  tool: Omit<Tool<z.infer<z.ZodObject<Shape>>>, 'input'> & { input: Shape },
): Tool {
  return { ...tool, input: z.strictObject(tool.input) };
}

/** Sends an input to the run, and throws its refusal. */
export async function submit({ host }: Call, input: Input, texts?: Text[]): Promise<Reply> {
  const reply = await host.request(input, texts);
  if (reply.refusal) throw new ToolRefusal(reply.refusal.message);
  return reply;
}

export function callerOf({ caller: { task, attempt } }: Call): Caller {
  return { task, attempt };
}
