import { headOf, nameSome, printable, printableLine, tailOf } from '@farero/base';
import type { FindingView } from '@farero/history';
import type { Placement } from './diff-side.ts';
import { asCode, code, codeBlock, inertLine, inertText } from './inert.ts';

/** Escaping makes a text a few times longer at worst, so with these a finding always fits in one comment. */
const MAX_TEXT_LENGTH = 8000;
const MAX_NAME_LENGTH = 200;
/** Short enough for a body to list every comment. */
const MAX_LISTED_LENGTH = 100;

/** A finding in full, for a comment or for the review's body. */
export function describeFinding(finding: FindingView, placement?: Placement): string {
  const { id, severity, title, detail, status, raisedBy } = finding;
  const anchor = typeof placement === 'object' ? placement : undefined;
  const gone = placement === 'gone' ? ". This line was not found in the pull request's head." : '';
  const raisers = raisedBy.map(({ role, model }) => `${name(role)} on ${name(model)}`);
  return [
    `**${severity}:** ${inertLine(headOf(printableLine(title), MAX_NAME_LENGTH))}`,
    anchor?.isExact ? '' : `At ${describePlace(finding, MAX_NAME_LENGTH)}${gone}`,
    inertText(headOf(printable(detail), MAX_TEXT_LENGTH)),
    describeSuggestion(finding, anchor?.isExact === true && anchor.side === 'RIGHT'),
    `Finding ${id}, ${status}. Raised by ${nameSome(raisers)}.`,
  ]
    .filter((part) => part !== '')
    .join('\n\n');
}

/** A finding as an item of a list. */
export function listFinding(finding: FindingView): string {
  const title = inertLine(headOf(printableLine(finding.title), MAX_LISTED_LENGTH));
  return `- **${finding.severity}**, at ${describePlace(finding, MAX_LISTED_LENGTH)}: ${title}`;
}

export function name(text: string): string {
  return code(headOf(printableLine(text), MAX_LISTED_LENGTH));
}

function describePlace({ file, line, endLine, deleted }: FindingView, maxLength: number): string {
  const lines = endLine === undefined ? line : `${line}-${endLine}`;
  return code(`${tailOf(printableLine(file), maxLength)}:${lines}`) + (deleted ? ' before the change' : '');
}

/** GitHub commits a suggestion with one click, so it is offered only whole, unaltered and on its own lines. */
function describeSuggestion({ suggestion }: FindingView, isOnItsLines: boolean): string {
  if (suggestion === undefined) return '';
  const shown = headOf(asCode(suggestion), MAX_TEXT_LENGTH);
  if (isOnItsLines && shown === suggestion) return codeBlock(shown, 'suggestion');
  return shown === ''
    ? 'Suggested: delete those lines.'
    : `Suggested for those lines:\n\n${codeBlock(shown)}`;
}
