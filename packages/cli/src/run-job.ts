import { codeOf, FareroError, quote } from '@farero/base';
import { openFrontEnd } from '@farero/sdk';
import type { AskedOperation } from './arguments/operations.ts';
import type { Job, JobOptions } from './job.ts';
import { runOperation } from './operation.ts';
import type { Outcome } from './outcome.ts';
import { printWarning } from './output/notices.ts';
import type { Reporter } from './reporter.ts';

interface ParsedCommand extends JobOptions {
  job: Job;
  folder: string;
  operation: AskedOperation | undefined;
}

/** Opens the API in the command's folder, and runs its job: as an operation, if it changes state. */
export async function runJob(command: ParsedCommand, reporter: Reporter): Promise<Outcome> {
  const { job, operation, changesNothing, precheck } = command;
  enter(command.folder);
  // A command may look its run up more than once, and get the same warning each time.
  const printed = new Set<string>();
  const farero = openFrontEnd({
    onWarning: (text) => {
      if (!printed.has(text)) printWarning(text);
      printed.add(text);
    },
  });
  try {
    await precheck?.(farero);
    const context = { farero, reporter };
    return await (operation && !changesNothing ? runOperation(context, operation, job) : job(context));
  } finally {
    farero.close();
  }
}

function enter(folder: string): void {
  try {
    process.chdir(folder);
  } catch (cause) {
    const why = codeOf(cause) === 'EACCES' ? 'permission is denied' : 'there is no such folder';
    throw new FareroError('usage', 'bad-folder', `Cannot work in ${quote(folder)}: ${why}.`, {
      hint: 'Give -C a folder that you can enter.',
      cause,
    });
  }
}
