import { openQuestions, type RunView } from '@farero/sdk';
import type { Outcome, Problem } from '../outcome.ts';
import { blank, dim, line, paragraph, section } from '../output/blocks.ts';
import { stderr } from '../output/channel.ts';
import { commandLine, nextStep } from '../views/next-steps.ts';
import { questionList } from '../views/run.ts';
import type { Driven } from './drive.ts';

/** How a command that drove a run, or waited for one, ends. Stdout gets the report and nothing else. */
export function outcomeOf({ run, signal }: Driven): Outcome {
  const problem = problemOf(run);
  return {
    fields: { run },
    stdout: run.report === undefined ? [] : [paragraph(run.report)],
    stderr: [
      ...(stderr.isTerminal && run.report !== undefined ? [blank] : []),
      ...(run.status === 'running' ? [] : run.summary).map((text) => line(dim(text))),
      ...section('Questions', run.status === 'waiting' ? questionList(run, openQuestions(run)) : []),
      ...(problem ? [blank] : []),
    ],
    // A signal that came too late to pause the run does not change how it ended.
    problem: problem?.status === 'pending' ? { ...problem, signal } : problem,
  };
}

function whereToLook({ id, reason }: RunView): string {
  if (reason?.code === 'findings') return `Read them: ${commandLine(`runs findings ${id}`)}`;
  return reason?.code === 'check-failed'
    ? `See its output at the end of: ${commandLine(`runs transcript ${id} t1`)}`
    : `See what happened: ${commandLine(`runs show ${id}`)}`;
}

function problemOf(run: RunView): Problem | undefined {
  const { id, status, reason } = run;
  const hint = nextStep(run) ?? whereToLook(run);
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
