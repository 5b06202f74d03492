import type { Masker } from '@farero/base';
import type { Command } from '@farero/manifest';
import type { Engine, TicketHolder } from '@farero/store';
import type { GuidePackage } from '../config/config.ts';
import type { Caller } from '../guide/availability.ts';
import type { GuideRequest } from '../guide/guide.ts';
import type { CommandEnvironment } from './launch.ts';
import type { RunningCommands } from './running-commands.ts';

/** What the package tools need of whoever calls them: a task of a run, or a person's own chat. */
export interface PackageToolContext {
  engine: Engine;
  caller: Caller;
  holder: TicketHolder;
  /** Masks the run's secrets in commands' output. */
  masker?: Masker;
  commands: RunningCommands;
  /** Aborts when the agent no longer waits for the result. */
  signal: AbortSignal;
  guide(request: GuideRequest): Promise<object>;
  open(plugin: string): Promise<GuidePackage | undefined>;
  environment(command: Command): Promise<CommandEnvironment>;
}
