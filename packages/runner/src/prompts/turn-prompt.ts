import type { TranscriptEntry } from '@farero/agents';
import { pageOf } from '@farero/base';
import { readEventsOfType, type TaskRow } from '@farero/store';
import { findTask, type Note, type Turn } from '@farero/workflows';
import type { Host } from '../driving/host.ts';
import type { OwnedRun } from '../driving/owned-run.ts';
import { describeChildren, MOST_CHILDREN, REPORT_PAGE, reportOf, type Delegation } from './reports.ts';

const STEPS_RECALLED = 30;
const LONGEST_STEP = 500;

/** The text that a turn begins with. It depends on whether the agent turns out to remember its conversation. */
export function preparePrompt(host: Host, turn: Turn): (remembers: boolean) => string {
  const { run } = host;
  const task = run.tasks.get(turn.task);
  if (task === undefined) throw new Error(`${turn.task} is not stored.`);

  if (turn.opening === 'news') {
    const news = describeNews(run, turn);
    return () => news;
  }
  const brief = run.text(task.prompt);
  const earlier = describeContinued(run, task);
  if (turn.opening === 'brief') {
    return (remembers) =>
      join([remembers ? '' : earlier, brief, ...turn.notes.map((note) => describeNote(run, note))]);
  }
  const steps = describeSteps(host.transcriber.latest(turn.task, STEPS_RECALLED));
  const progress = describeProgress(run, turn);
  // An attempt that failed before it did anything leaves nothing to tell.
  if (steps === '' && progress === '') return (remembers) => join([remembers ? '' : earlier, brief]);
  return (remembers) =>
    join([
      'This task was begun earlier and stopped. Carry on from where it was, and do not repeat finished work.',
      remembers ? '' : earlier,
      `## Your task\n\n${brief}`,
      remembers ? '' : steps,
      progress,
    ]);
}

function describeNews(run: OwnedRun, turn: Turn): string {
  const seen = findTask(run.state, turn.task)?.mail.seen ?? Infinity;
  const ended = run.tasks
    .childrenEndedAfter(turn.task, turn.reportsAfter)
    .filter(({ endedSeq = 0 }) => endedSeq <= seen);
  const open = describeOpen(run, turn);
  return join([
    describeReports(run, ended),
    ...turn.notes.map((note) => describeNote(run, note)),
    open === '' ? 'Nothing else is open. Carry on; if your task is done, give your whole report now.' : open,
  ]);
}

function describeProgress(run: OwnedRun, turn: Turn): string {
  const answered = run.tasks.questions().flatMap(({ id, task, answer }) => {
    if (task !== turn.task || answer === undefined) return [];
    return describeAnswer(run, id, run.text(answer));
  });
  const sent = readEventsOfType(run.database, run.id, 'message.sent').filter(
    ({ task }) => task === turn.task,
  );
  return join([
    describeReports(run, run.tasks.childrenEndedAfter(turn.task, 0)),
    ...answered,
    ...sent.map(({ text }) => describeNote(run, { text })),
    describeOpen(run, turn),
  ]);
}

function describeReports(run: OwnedRun, ended: TaskRow[]): string {
  const left = ended.length - MOST_CHILDREN;
  return join([
    left > 0 ? `${left} more tasks ended before these. See them with list_delegations, all: true.` : '',
    ...describeChildren(run, ended.slice(-MOST_CHILDREN)).map(describeReport),
  ]);
}

function describeReport({ task, role, status, source, report = '', nextOffset }: Delegation): string {
  const model = source === undefined ? '' : `, on ${source.reviewer.model}`;
  const rest =
    nextOffset === undefined
      ? ''
      : `[Cut here. Read on with read_report: task "${task}", offset ${nextOffset}.]`;
  return join([`## Report of ${task} (${role}${model}): ${status}`, report, rest]);
}

function describeOpen(run: OwnedRun, turn: Turn): string {
  const tasks = run.tasks.openChildren(turn.task).map(({ id, role }) => `${id} (${role})`);
  const open = [...tasks, ...(findTask(run.state, turn.task)?.questions ?? []).map((id) => `question ${id}`)];
  if (open.length === 0) return '';
  const more = open.length > MOST_CHILDREN ? ` and ${open.length - MOST_CHILDREN} more` : '';
  return `Still open: ${open.slice(0, MOST_CHILDREN).join(', ')}${more}. End your turn to wait, and you will be woken.`;
}

function describeNote(run: OwnedRun, { question, text }: Note): string {
  const said = run.text(text.digest);
  return question === undefined
    ? `## Message from the person\n\n${said}`
    : describeAnswer(run, question, said);
}

function describeAnswer(run: OwnedRun, id: string, answer: string): string {
  const question = run.tasks.questions().find((candidate) => candidate.id === id);
  return join([
    `## Answer to ${id}`,
    question ? `You asked: ${shorten(run.text(question.text), LONGEST_STEP)}` : '',
    `The person answered: ${answer}`,
  ]);
}

/** For an agent that has lost the conversation which this task continues. */
function describeContinued(run: OwnedRun, { continues }: TaskRow): string {
  const previous = continues === undefined ? undefined : run.tasks.get(continues);
  if (previous === undefined) return '';
  return join([
    `This follows up on your earlier task ${previous.id}, which was:`,
    shorten(run.text(previous.prompt), REPORT_PAGE),
    'Your report was:',
    shorten(reportOf(run, previous), REPORT_PAGE),
    'Now:',
  ]);
}

function describeSteps(entries: TranscriptEntry[]): string {
  const steps = entries.flatMap((entry) => {
    if (entry.type === 'message') return `- Said: ${shorten(entry.text, LONGEST_STEP)}`;
    return entry.type === 'tool' ? `- Called (${entry.status}): ${shorten(entry.title, LONGEST_STEP)}` : [];
  });
  return steps.length === 0 ? '' : `## The last steps of the earlier attempt\n\n${steps.join('\n')}`;
}

function shorten(text: string, size: number): string {
  const page = pageOf(text, 0, size);
  return page.nextOffset === undefined ? text : `${page.text} […]`;
}

function join(parts: string[]): string {
  return parts.filter((part) => part !== '').join('\n\n');
}
