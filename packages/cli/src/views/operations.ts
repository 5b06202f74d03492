import type { EarlierOperation } from '@farero/sdk';
import type { Problem } from '../outcome.ts';
import { commandLine, nextStep } from './next-steps.ts';

/** What to say of an operation that has no receipt. */
export function unfinishedProblem(
  id: string,
  { state, command, run }: Exclude<EarlierOperation, { state: 'finished' }>,
): Problem {
  if (state === 'running') {
    return {
      status: 'pending',
      code: 'operation-running',
      message: `Operation ${id} (${command}) is still running in another process.`,
      hint: `Ask again later: ${commandLine(`plugins inspect --operation ${id}`)}`,
    };
  }
  const ofRun = run && (nextStep(run) ?? `See its run: ${commandLine(`runs show ${run.id}`)}`);
  return {
    status: 'uncertain',
    code: 'operation-died',
    message: `The process of operation ${id} (${command}) died with no receipt. It may have taken effect.`,
    hint:
      ofRun ??
      'The same ID does it again only if that is safe. Else check what it did, before you use a new ID.',
  };
}
