import { composeReport, isRemark, pointsBack, SUBSTANTIAL_LENGTH } from '@farero/workflows';
import type { Reply } from '../conversation.ts';

/** A message, or a tool call, which is work unless it only hands in a result or updates a plan. */
export type TurnStep = string | { kind: 'work' | 'result' | 'plan' };

/** Messages with no work between them, such as "No bugs." and "Done.". */
type MessageGroup = string[];

/** What a turn amounts to, given its acts in order. */
export function replyOf(acts: readonly TurnStep[]): Reply {
  // What is said just before a result is handed in is a report of its own, such as a short verdict.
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
      hasConcluded = true;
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

/** Agents are told to end with their report, so many give it both before their result and after. */
function isRestated(earlier: string, last: string): boolean {
  if (last.includes(earlier)) return true;
  return earlier.length >= SUBSTANTIAL_LENGTH && last.length >= earlier.length && !pointsBack(last);
}

function reportOf(statements: MessageGroup[]): string {
  return composeReport(statements.map(joinGroup));
}

/** A remark that another message follows at once, unless that is its sign-off: a bare one, or much shorter. */
function isLeadIn(act: TurnStep, next: TurnStep | undefined): boolean {
  return (
    typeof act === 'string' &&
    typeof next === 'string' &&
    act.length < Math.min(SUBSTANTIAL_LENGTH, 2 * next.length) &&
    composeReport([act, next]) === next
  );
}

/** Leaves out what leads up to a substantial message, or else the opening narration. */
function joinGroup(messages: MessageGroup): string {
  const substantial = messages.findIndex(
    (message) => message.length >= SUBSTANTIAL_LENGTH && !pointsBack(message),
  );
  const start = substantial === -1 ? messages.findIndex((message) => !isRemark(message)) : substantial;
  return messages.slice(Math.max(start, 0)).join('\n\n');
}
