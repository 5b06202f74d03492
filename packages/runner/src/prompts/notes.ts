import { nameSome } from '@farero/base';
import type { RunRecords } from '@farero/history';
import { readEventsOfType } from '@farero/store';
import type { Miss, Note } from '@farero/workflows';
import { join, shorten } from './text.ts';

const MAX_QUESTION_CHARS = 500;

export function describeNote(run: RunRecords, note: Note): string {
  if ('miss' in note) return describeMiss(run, note.miss);
  if ('reportRequested' in note) return 'Your last turn ended without a report.';
  const said = run.text(note.text.digest);
  return note.question === undefined
    ? `## Message from the person\n\n${said}`
    : describeAnswer(run, note.question, said);
}

/** Every answer and message that the person has given a task. */
export function describeSteering(run: RunRecords, task: string, { grants }: { grants: boolean }): string[] {
  const answers = run.tasks.questions().flatMap(({ id, task: asker, answer, granted }) => {
    if (asker !== task || answer === undefined || (granted && !grants)) return [];
    return describeAnswer(run, id, run.text(answer));
  });
  const sent = readEventsOfType(run.database, run.id, 'message.sent').filter((event) => event.task === task);
  return [...answers, ...sent.map(({ text }) => describeNote(run, { text }))];
}

function describeAnswer(run: RunRecords, id: string, answer: string): string {
  const question = run.tasks.questions().find((candidate) => candidate.id === id);
  const asked = question ? shorten(run.text(question.text), MAX_QUESTION_CHARS) : '';
  if (question?.call === undefined) {
    return join([`## Answer to ${id}`, `You asked: ${asked}`, `The person answered: ${answer}`]);
  }
  return join([
    `## Answer to ${id}`,
    `A call of yours was rejected until the person could be asked: ${asked}`,
    question.granted
      ? 'They allow it. If you have not yet, make exactly that call again, and it will be granted once.'
      : `They do not allow it, and said: ${answer}`,
  ]);
}

function describeMiss(run: RunRecords, miss: Miss): string {
  const { failed = [], roles, members, result, check, unreviewed, changedByChecks, findings } = miss;
  return join([
    '## The run cannot complete yet',
    ...failed.map(
      ({ task, role, maker }) =>
        `${task} failed, so the work of ${role}${maker === undefined ? '' : ` with maker ${maker}`} is not done. Delegate it again.`,
    ),
    members &&
      'No member has reported. Delegate the work that is theirs. If this objective needs none of them, call submit_result with the reason as "alone".',
    roles && `These roles must report, and have not: ${roles.join(', ')}. Delegate to them.`,
    result && 'You must call submit_result, with a result that fits the schema.',
    findings &&
      `No finding of high or worse may stand, and these do: ${findings.join(', ')}. Have each fixed and reviewed again, and settle it as fixed. Dismiss one only if it is wrong.`,
    unreviewed &&
      `These roles have not reported on the files as they are now: ${unreviewed.join(', ')}. Delegate to them again, and let nothing change after that.`,
    changedByChecks &&
      `The checks themselves changed ${nameSome(changedByChecks.files, changedByChecks.count)}. If they do so every time, have git ignore those files.`,
    check &&
      `The check \`${check.command}\` must pass, and it ${check.ending}. The end of its output:\n\n${run.text(check.output.digest)}`,
  ]);
}
