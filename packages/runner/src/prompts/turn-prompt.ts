import type { TranscriptEntry } from '@farero/agents';
import type { EndedRange, TaskRow } from '@farero/store';
import { childrenOf, findTask, ROOT_TASK, type Turn } from '@farero/workflows';
import type { LiveRun } from '../host/live-run.ts';
import type { TranscriptWriter } from '../host/transcript-writer.ts';
import { describeEarlierRuns, describeNoWriter } from './follow-up.ts';
import { describeNote, describeSteering } from './notes.ts';
import { describeReports, MAX_CHILDREN, ownReportOf, REPORT_PAGE } from './reports.ts';
import { join, shorten } from './text.ts';

const MAX_STEPS_RECALLED = 30;
const MAX_STEP_CHARS = 500;

/** A wake-up ends with one instruction: this one, or to wait if tasks or questions are still open. */
const FINISH = 'Do what is left of your task, then give your whole report as your last message.';

/** The text that a turn begins with. It depends on whether the agent turns out to remember its conversation. */
export function preparePrompt(
  run: LiveRun,
  transcripts: TranscriptWriter,
  turn: Turn,
): (remembers: boolean) => string {
  if (turn.opening === 'news') {
    const news = describeNews(run, turn);
    return () => news;
  }
  const task = run.tasks.get(turn.task);
  if (task === undefined) throw new Error(`${turn.task} is not stored.`);
  const brief = run.text(task.prompt);
  const earlier = (remembers: boolean): string => {
    if (task.id === ROOT_TASK)
      return join([describeNoWriter(run), describeEarlierRuns(run.earlier, remembers)]);
    return remembers ? '' : describeContinued(run, task);
  };
  if (turn.opening === 'brief') {
    return (remembers) =>
      join([earlier(remembers), brief, ...turn.notes.map((note) => describeNote(run, note))]);
  }
  const steps = describeSteps(transcripts.latest(turn.task, MAX_STEPS_RECALLED));
  const progress = describeProgress(run, turn);
  // An attempt that failed before it did anything leaves nothing to tell.
  if (steps === '' && progress === '') return (remembers) => join([earlier(remembers), brief]);
  return (remembers) =>
    join([
      'This task was begun earlier and stopped. Carry on from where it was, and do not repeat finished work.',
      earlier(remembers),
      `## Your task\n\n${brief}`,
      !remembers && steps,
      progress,
    ]);
}

function describeNews(run: LiveRun, turn: Turn): string {
  const through = findTask(run.state, turn.task)?.mail.seen;
  return join([
    describeEnded(run, { parent: turn.task, after: turn.reportsAfter, through }),
    ...turn.notes.map((note) => describeNote(run, note)),
    describeOpen(run, turn) || FINISH,
  ]);
}

function describeProgress(run: LiveRun, turn: Turn): string {
  return join([
    describeEnded(run, { parent: turn.task, after: 0 }),
    ...describeSteering(run, turn.task, { grants: true }),
    ...turn.notes.filter((note) => !('text' in note)).map((note) => describeNote(run, note)),
    describeOpen(run, turn),
  ]);
}

function describeEnded(run: LiveRun, which: EndedRange): string {
  const ended = run.tasks.lastEnded(which, MAX_CHILDREN);
  const left = ended.length < MAX_CHILDREN ? 0 : run.tasks.countEnded(which) - ended.length;
  return join([
    left > 0 && `${left} more tasks ended before these. See them with list_delegations, all: true.`,
    ...describeReports(run, ended),
  ]);
}

function describeOpen(run: LiveRun, turn: Turn): string {
  const tasks = childrenOf(run.state, turn.task).map(({ id, role }) => `${id} (${role})`);
  const open = [...tasks, ...(findTask(run.state, turn.task)?.questions ?? []).map((id) => `question ${id}`)];
  if (open.length === 0) return '';
  const more = open.length > MAX_CHILDREN ? ` and ${open.length - MAX_CHILDREN} more` : '';
  return `Still open: ${open.slice(0, MAX_CHILDREN).join(', ')}${more}. End your turn to wait, and you will be woken.`;
}

/** For an agent that has lost the conversation which this task continues. */
function describeContinued(run: LiveRun, { continues }: TaskRow): string {
  const previous = continues === undefined ? undefined : run.tasks.get(continues);
  if (previous === undefined) return '';
  return join([
    `This follows up on your earlier task ${previous.id}, which was:`,
    shorten(run.text(previous.prompt), REPORT_PAGE),
    'Your report was:',
    shorten(ownReportOf(run, previous), REPORT_PAGE),
    'Now:',
  ]);
}

function describeSteps(entries: TranscriptEntry[]): string {
  const steps = entries.flatMap((entry) => {
    if (entry.type === 'message') return `- Said: ${shorten(entry.text, MAX_STEP_CHARS)}`;
    return entry.type === 'tool' ? `- Called (${entry.status}): ${shorten(entry.title, MAX_STEP_CHARS)}` : [];
  });
  return steps.length === 0 ? '' : `## The last steps of the earlier attempt\n\n${steps.join('\n')}`;
}
