import { randomUUID } from 'node:crypto';
import { FareroError } from '@farero/base';
import { openCallFolder, type Engine } from '@farero/store';
import { withheldKeyWarnings } from '../keys/withheld.ts';
import { executeCommand } from './execute.ts';
import { openConfigured, userCallerOf } from './outside-run.ts';
import { prepareCommand, requireCommand } from './prepare.ts';
import { userCommandEnvironment } from './user-environment.ts';

export async function runCommand(
  engine: Engine,
  plugin: string,
  name: string,
  { inputs = {}, signal = new AbortController().signal, onWarning = () => undefined }: CommandOptions,
): Promise<CommandOutput> {
  const [pack, caller] = [await openConfigured(engine, plugin), userCallerOf(engine)];
  const command = requireCommand(pack, name, caller);
  const { args } = prepareCommand(pack, name, inputs, caller);
  for (const warning of withheldKeyWarnings(engine, pack.pinned)) onWarning(warning);
  const environment = await userCommandEnvironment(engine, command, onWarning);
  const folder = openCallFolder(engine.home, engine.database, pack.pinned.owner, randomUUID());
  const launch = { pinned: pack.pinned, command, args, environment, folder };
  const execution = await executeCommand(engine, launch, signal).finally(() => folder.close());

  const { code, reason = '', exitCode, stdout, stderr } = execution;
  if (code === undefined) return { exitCode, stdout, stderr };
  throw new FareroError('failed', code, `The command ${name} of ${plugin} did not complete. ${reason}`, {
    hint: 'See what it printed, and check what it changed before you run it again.',
    details: { exitCode, stdout, stderr },
  });
}

export interface CommandOptions {
  inputs?: Record<string, unknown>;
  /** Stops the command. */
  signal?: AbortSignal;
  onWarning?: (text: string) => void;
}

export interface CommandOutput {
  /** Null if it was stopped. */
  exitCode: number | null;
  stdout: string;
  stderr: string;
}
