import type { RoleDescription } from '@farero/roles';
import type { SavedRoles } from '@farero/sdk';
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
import { emptyList } from './next-steps.ts';
import { accessOf, chainOf, roleFacts } from './role-facts.ts';

export function roleList(roles: RoleDescription[]): Outcome {
  if (roles.length === 0)
    return emptyList('No roles yet. Install a package that has some', 'plugins install SOURCE');
  const rows = roles.map((role) => [
    role.selector,
    accessOf(role),
    role.available ? chainOf(role.models) : [yellow('unavailable: '), role.reason ?? ''],
  ]);
  return { stdout: [table(rows, { head: ['ROLE', 'ACCESS', 'MODELS'] })] };
}

export function savedView({ file, roles }: SavedRoles): Block[] {
  const head = line(file === undefined ? 'Nothing had to change.' : `Saved in ${file}.`);
  const describe = (role: RoleDescription): Block =>
    facts([...roleFacts(role), ['Problem', role.reason && yellow(role.reason)]], 2);
  return [head, ...roles.flatMap((role) => section(role.selector, [describe(role)]))];
}

/** For a choice in the user's settings that has no effect here. */
export function hiddenNote(): Block {
  return line(
    yellow('The project file has its own choice, which wins here. To change that one, add --project.'),
  );
}

/** For a reset that leaves a choice in the other file. */
export function leftNote(other: 'user' | 'project'): Block {
  return line(
    yellow(
      other === 'project'
        ? 'The project file still has a choice for it. To drop that one, add --project.'
        : 'Your settings still have a choice for it. To drop that one, leave out --project.',
    ),
  );
}

export function roleView(role: RoleDescription): Block[] {
  const problems = role.problems.flatMap(({ message, hint }): [string, Text][] => [
    ['Problem', message],
    ['Next', hint],
  ]);
  return [
    line(bold(role.selector), role.available ? '' : yellow(' unavailable')),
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
