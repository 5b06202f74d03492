import { openQuestions, type RunView } from '@farero/sdk';
import { failure, type Outcome, type Problem } from '../outcome.ts';
import { blank, dim, line, paragraph, section } from '../output/blocks.ts';
import { stderr } from '../output/channel.ts';
import { commandLine, nextStep } from '../views/next-steps.ts';
import { postedView } from '../views/posted.ts';
import { questionList } from '../views/run.ts';
import type { Driven } from './drive.ts';

/** How a command that drove a run, or waited for one, ends. Stdout gets the report and nothing else. */
export function outcomeOf({ run: { posted, ...run }, postError, signal }: Driven): Outcome {
  const problem = postError ? failure(postError).problem : problemOf(run);
  return {
    fields: { ...postError?.details, run, posted },
    stdout: run.report === undefined ? [] : [paragraph(run.report, { markdown: true })],
    stderr: [
      ...(stderr.isTerminal && run.report !== undefined ? [blank] : []),
      ...(run.status === 'running' ? [] : run.summary).map((text) => line(dim(text))),
      ...section('Questions', run.status === 'waiting' ? questionList(run, openQuestions(run)) : []),
      ...(postError && run.reason ? [line(run.reason.message)] : []),
      ...(posted ? postedView(posted) : []),
      ...(problem ? [blank] : []),
    ],
    // A signal that came too late to pause the run does not change how it ended.
    problem: problem?.status === 'pending' || problem?.code === 'signal' ? { ...problem, signal } : problem,
  };
}

function whereToLook({ id, reason }: RunView): string {
  if (reason?.code === 'findings') return `Read them: ${commandLine(`runs findings ${id}`)}`;
  return reason?.code === 'check-failed'
    ? `See its output at the end of: ${commandLine(`runs transcript ${id} t1`)}`
    : `See what happened: ${commandLine(`runs show ${id}`)}`;
}

/** Only the command that starts a run posts by itself. */
function howToPost({ id, plan }: RunView): string {
  const hasPullRequest = plan.pullRequest !== undefined || process.env.GITHUB_REF?.startsWith('refs/pull/');
  return plan.findings && hasPullRequest
    ? `. When it has ended, post its review: ${commandLine(`runs post ${id}`)}`
    : '';
}

function problemOf(run: RunView): Problem | undefined {
  const { id, status, reason } = run;
  const next = nextStep(run);
  const hint = next === undefined ? whereToLook(run) : next + howToPost(run);
  const { code, message } = reason ?? { code: status, message: `Run ${id} is ${status}.` };
  switch (status) {
    case 'completed':
      return undefined;
    case 'failed':
    case 'cancelled':
      return { status: 'failed', code, message, hint };
    case 'paused':
      return { status: 'pending', code, message, hint };
    case 'running':
      return { status: 'pending', code: status, message: `Run ${id} is running.`, hint };
    case 'waiting':
      return {
        status: 'pending',
        code,
        message: reason?.message ?? `Run ${id} is waiting for an answer.`,
        hint,
      };
    case 'interrupted':
      return { status: 'uncertain', code: status, message: `The process that ran ${id} has died.`, hint };
  }
}
