import { describeAccess, listRole, type RoleDescription, type SavedRoles } from '@farero/sdk';
import type { Outcome } from '../outcome.ts';
import {
  bold,
  facts,
  line,
  quotation,
  section,
  table,
  yellow,
  type Block,
  type Text,
} from '../output/blocks.ts';
import { factRows, modelChain } from './plan.ts';

export function roleList(roles: RoleDescription[]): Outcome {
  const rows = roles.map((role) => [
    role.selector,
    describeAccess(role),
    role.available ? modelChain(role) : (throughWords(role) ?? [yellow('unavailable: '), role.reason ?? '']),
  ]);
  return { stdout: [table(rows, { head: ['ROLE', 'ACCESS', 'MODELS'] })] };
}

function throughWords({ worksThrough }: RoleDescription): string | undefined {
  return worksThrough && `those of ${worksThrough.join(', ')}`;
}

/** A role that works through a binding has no problem, though it cannot run alone. */
function roleFacts(role: RoleDescription): [string, Text | undefined][] {
  const through = throughWords(role);
  return factRows(listRole(role)).map(([label, text]) => [label, (label === 'Models' && through) || text]);
}

export function savedView(saved: SavedRoles): Outcome {
  const { file, decidedBy } = saved;
  if (decidedBy === undefined)
    return receipt(saved, file === undefined ? 'Nothing had to change.' : `Saved in ${file}.`);
  const head = `Written to ${file ?? ''}, but overridden here by ${decidedBy}.`;
  return receipt(
    saved,
    head,
    'The project file has its own choice, which wins here. To change that one, add --project.',
  );
}

export function resetView(saved: SavedRoles, project?: boolean): Outcome {
  const { file, decidedBy } = saved;
  if (decidedBy === undefined) return savedView(saved);
  const head =
    file === undefined
      ? `Nothing was reset: the choice is in ${decidedBy}.`
      : `Reset in ${file}, but the choice in ${decidedBy} applies.`;
  const note = project
    ? 'Your settings still have a choice for it. To drop that one, leave out --project.'
    : 'The project file still has a choice for it. To drop that one, add --project.';
  return receipt(saved, head, note);
}

export function removedView(name: string, saved: SavedRoles): Outcome {
  const { file = '', decidedBy } = saved;
  return receipt(
    saved,
    `Removed ${name} from ${file}.`,
    decidedBy && `${decidedBy} still has a role or models of that name.`,
  );
}

function receipt(saved: SavedRoles, head: string, note?: string): Outcome {
  const describe = (role: RoleDescription): Block =>
    facts(
      [...roleFacts(role), ['Problem', role.reason && !role.worksThrough ? yellow(role.reason) : undefined]],
      2,
    );
  const stdout = [line(head), ...saved.roles.flatMap((role) => section(role.selector, [describe(role)]))];
  return { fields: saved, stdout, stderr: note === undefined ? [] : [line(yellow(note))] };
}

export function roleView(role: RoleDescription): Block[] {
  const problems = (role.worksThrough ? [] : role.problems).flatMap(({ message, hint }): [string, Text][] => [
    ['Problem', message],
    ['Next', hint],
  ]);
  return [
    line(bold(role.selector), problems.length === 0 ? '' : yellow(' unavailable')),
    facts(
      [
        ['Title', role.title],
        ['About', role.description],
        ...roleFacts(role),
        ['Provider', role.provider],
        ...problems,
      ],
      2,
    ),
    ...quotation('Instructions', role.instructions),
  ];
}
