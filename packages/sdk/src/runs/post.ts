import { existsSync } from 'node:fs';
import { FareroError, messageOf, shellWord } from '@farero/base';
import { openDestination, postReview, requireOpen, type GitHubContext, type Posted } from '@farero/github';
import { isSandboxed, requireFindings, showRun, type RunView } from '@farero/history';
import type { Plan } from '@farero/workflows';
import type { StartedRun, StartOptions } from '../api/farero.ts';
import type { PostOptions } from '../api/runs.ts';
import type { Context } from '../context.ts';
import { requireEnded } from './findings.ts';

export async function postRun(
  { engine, warn }: Context,
  id: string,
  { pr, signal }: PostOptions,
): Promise<Posted> {
  const run = showRun(engine, id);
  requireFindings(run);
  requireEnded(run, `Let it end first: farero runs wait ${id}, or farero runs resume ${id}`);
  const context = { ...githubContext(run.plan, engine.cwd, signal), home: engine.home, warn };
  try {
    return await postReview(run, await openDestination(run.plan, pr, context), context);
  } catch (error) {
    const retry = retryHint(id, pr);
    if (signal?.aborted)
      throw new FareroError('uncertain', 'signal', 'Posting was stopped.', { hint: retry, cause: error });
    if (!(error instanceof FareroError) || error.status === 'usage') throw error;
    const { status, code, message, hint, details } = error;
    throw new FareroError(status, code, message, { hint: `${hint} ${retry}`, details, cause: error });
  }
}

/** Has `start` drive a run, and posts its review. If the review could not be posted, it refuses before the run starts. */
export async function startAndPost(
  context: Context,
  plan: Plan,
  options: StartOptions,
  start: () => Promise<RunView>,
): Promise<StartedRun> {
  const { signal, onWarning = context.warn } = options;
  const destination = await openDestination(plan, undefined, githubContext(plan, context.engine.cwd, signal));
  requireOpen(destination.found);
  if (!isSandboxed(plan))
    onWarning('With no sandbox, an agent that looks for your GitHub token can find it.');

  const run = await start();
  if (run.endedAt === undefined) return run;
  try {
    return { ...run, posted: await postRun({ ...context, warn: onWarning }, run.id, { signal }) };
  } catch (cause) {
    const known = cause instanceof FareroError ? cause : undefined;
    throw new FareroError(known?.status ?? 'failed', known?.code ?? 'unexpected', messageOf(cause), {
      hint: known?.hint ?? retryHint(run.id),
      details: { ...known?.details, run },
      cause,
    });
  }
}

function retryHint(id: string, pr?: PostOptions['pr']): string {
  const flag = pr === undefined ? '' : ` --pr ${shellWord(String(pr))}`;
  return `The findings are stored. To post them: farero runs post ${id}${flag}`;
}

/** A pull request's number is one of the run's own repository, wherever the command is given. */
function githubContext({ workspace }: Plan, cwd: string, signal?: AbortSignal): GitHubContext {
  return { cwd: existsSync(workspace.path) ? workspace.path : cwd, env: process.env, signal };
}
