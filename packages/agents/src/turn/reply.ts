import { composeReport, isRemark, pointsBack, SUBSTANTIAL_LENGTH } from '@farero/workflows';
import type { Reply } from '../conversation.ts';

/**
 * A message, a `reminder` of the agent's instructions, or a tool call: `result` is submit_result, `plan` a to-do list
 * update, and `work` any other.
 */
export type TurnStep = string | { kind: 'work' | 'result' | 'plan' | 'reminder' };

/** Messages with no work between them, such as "No bugs." and "Done.". */
type MessageGroup = string[];

/** Picks a turn's report from its messages, and tells whether the turn stopped in the middle of its work. */
export function replyOf(acts: readonly TurnStep[]): Reply {
  // The text just before submit_result or a reminder is a report of its own, such as a short verdict.
  const handedIn: string[] = [];
  let statements: MessageGroup[] = [[]];
  let unfinished = false;
  // Whether the agent has said something substantial, or handed in a result, since its last work.
  let hasConcluded = false;
  for (const act of acts.filter((one, index) => !isLeadIn(one, acts[index + 1]))) {
    if (typeof act === 'string') {
      statements.at(-1)?.push(act);
      hasConcluded ||= act.length >= SUBSTANTIAL_LENGTH;
      unfinished = false;
    } else if (act.kind === 'work') {
      statements.push([]);
      [unfinished, hasConcluded] = [true, false];
    } else if (act.kind === 'plan') {
      unfinished ||= !hasConcluded;
    } else {
      hasConcluded ||= act.kind === 'result';
      if (isRemark(statements.at(-1)?.join('\n') ?? '')) continue;
      handedIn.push(reportOf(statements));
      [statements, unfinished] = [[[]], false];
    }
  }
  const last = reportOf(statements);
  return {
    message: [...handedIn.filter((text) => !isRestated(text, last)), last].filter(Boolean).join('\n\n'),
    unfinished,
  };
}

/** Agents are told to end with their report, so many write it both before and after submit_result. */
function isRestated(earlier: string, last: string): boolean {
  if (last.includes(earlier)) return true;
  return earlier.length >= SUBSTANTIAL_LENGTH && last.length >= earlier.length && !pointsBack(last);
}

/**
 * Sign-offs are known only in English, so any shorter text may be one. A statement that is longer than all that follows
 * it therefore stays, unless it is known to be a remark.
 */
function reportOf(statements: MessageGroup[]): string {
  const texts = statements.map(joinGroup).filter((text) => text.trim() !== '');
  let [start, later] = [texts.length - 1, 0];
  for (const [index, text] of [...texts.entries()].reverse()) {
    if (text.length > later && !isRemark(text)) start = index;
    later += text.length;
  }
  // Both are ends of the same messages, so the longer holds the other.
  const [byLength, byWords] = [texts.slice(start).join('\n\n'), composeReport(texts)];
  return byLength.length > byWords.length ? byLength : byWords;
}

/** Whether a short message only introduces the next one. It does not if the next is a mere sign-off. */
function isLeadIn(act: TurnStep, next: TurnStep | undefined): boolean {
  return (
    typeof act === 'string' &&
    typeof next === 'string' &&
    act.length < Math.min(SUBSTANTIAL_LENGTH, next.length) &&
    composeReport([act, next]) === next
  );
}

/** Joins the messages from the first substantial one, or else from the first that is not a remark. */
function joinGroup(messages: MessageGroup): string {
  const substantial = messages.findIndex(
    (message) => message.length >= SUBSTANTIAL_LENGTH && !pointsBack(message),
  );
  const start = substantial === -1 ? messages.findIndex((message) => !isRemark(message)) : substantial;
  return messages.slice(Math.max(start, 0)).join('\n\n');
}
