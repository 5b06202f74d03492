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
    role.available ? modelChain(role) : [yellow('unavailable: '), role.reason ?? ''],
  ]);
  return { stdout: [table(rows, { head: ['ROLE', 'ACCESS', 'MODELS'] })] };
}

type Notes = (role: RoleDescription) => Block[];

export function savedView(saved: SavedRoles, notes: Notes = () => []): Outcome {
  const { file, roles } = saved;
  const head = line(file === undefined ? 'Nothing had to change.' : `Saved in ${file}.`);
  const describe = (role: RoleDescription): Block =>
    facts([...factRows(listRole(role)), ['Problem', role.reason && yellow(role.reason)]], 2);
  const stdout = [head, ...roles.flatMap((role) => section(role.selector, [describe(role)]))];
  return { fields: saved, stdout, stderr: roles.flatMap(notes) };
}

/** Warns if a choice was saved in the user's settings, and the project file overrides it. */
export function overriddenNote(level: 'modelsFrom' | 'boundAt' | 'definedAt', project?: boolean): Notes {
  const note = 'The project file has its own choice, which wins here. To change that one, add --project.';
  return (role) => (!project && role[level] === 'project' ? [line(yellow(note))] : []);
}

/** Warns if a reset of one file leaves a choice in the other. The models that define a local role do not count. */
export function remainingNote(project?: boolean): Notes {
  const [other, note] = project
    ? ['user', 'Your settings still have a choice for it. To drop that one, leave out --project.']
    : ['project', 'The project file still has a choice for it. To drop that one, add --project.'];
  return ({ boundAt, modelsFrom, definedAt }) =>
    boundAt === other || (modelsFrom === other && definedAt === undefined) ? [line(yellow(note))] : [];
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
        ...factRows(listRole(role)),
        ['Provider', role.provider],
        ...problems,
      ],
      2,
    ),
    ...quotation('Instructions', role.instructions),
  ];
}
