import { FareroError, messageOf } from '@farero/base';
import type { EarlierOperation, FrontEnd, RunView } from '@farero/sdk';
import type { AskedOperation } from './arguments/operations.ts';
import { outcomeOf } from './driving/run-outcome.ts';
import type { Job, JobContext } from './job.ts';
import { failure, type Outcome } from './outcome.ts';
import { dim, line } from './output/blocks.ts';
import { stderr } from './output/channel.ts';
import { printWarning } from './output/notices.ts';
import { unfinishedProblem } from './views/operations.ts';

/** Runs the job and stores its outcome, unless the operation's ID has been used before. */
export async function runOperation(
  { farero, reporter }: JobContext,
  asked: AskedOperation,
  job: Job,
): Promise<Outcome> {
  const id = farero.operations.chooseId(asked.id);
  reporter.operation = id;
  const operation = await farero.operations.begin({ ...asked, id });
  if (operation.state !== 'begun') {
    const run = operation.state === 'died' ? operation.run : undefined;
    if (asked.posts && run?.endedAt !== undefined) return finishPosting(farero, run);
    await note(`This is a repeat of operation ${id}, so nothing is done.`);
    return run ? outcomeOf({ run }) : earlierOutcome(id, operation);
  }

  if (asked.id === undefined) await note(`Operation ${id}`);
  if (operation.again) await note(`Operation ${id} died with no receipt, and is done again.`);
  const outcome = await job({ farero: operation.farero, reporter }).catch(failure);
  try {
    operation.finish(
      { ...outcome, trace: undefined },
      (outcome.fields as { run?: RunView } | undefined)?.run,
    );
  } catch (error) {
    // The work is done by now, so a store that fails must not hide how it went.
    printWarning(`The receipt of operation ${id} was not kept. ${messageOf(error)}`);
  }
  return outcome;
}

/** The first try died after its run had ended, perhaps before its review was posted. */
async function finishPosting(farero: FrontEnd, run: RunView): Promise<Outcome> {
  try {
    return outcomeOf({ run: { ...run, posted: await farero.runs.post(run.id) } });
  } catch (error) {
    if (!(error instanceof FareroError)) throw error;
    return outcomeOf({ run, postError: error });
  }
}

export async function inspectOperation({ farero, reporter }: JobContext, id: string): Promise<Outcome> {
  const earlier = await farero.operations.inspect(id);
  reporter.operation = id;
  return earlierOutcome(id, earlier);
}

function earlierOutcome(id: string, earlier: EarlierOperation): Outcome {
  if (earlier.state === 'finished') return earlier.receipt;
  return { fields: { run: earlier.run }, problem: unfinishedProblem(id, earlier) };
}

function note(text: string): Promise<void> {
  return stderr.print([line(dim(text))]);
}
