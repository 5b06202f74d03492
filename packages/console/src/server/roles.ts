import { listRole } from '@farero/sdk';
import * as z from 'zod';
import { procedure } from './procedure.ts';
import { restoreChoice, restoreText } from './restore-text.ts';

const [role, text, project, seen] = [z.string(), z.string(), z.boolean(), z.string()];
const fields = z
  .object({
    title: text,
    description: text,
    instructions: text,
    readOnly: z.boolean(),
    delegation: z.boolean().nullable(),
    concurrent: z.boolean().nullable(),
    independentFrom: z.array(role),
  })
  .partial();

export const roleProcedures = {
  models: procedure({}, ({ farero }) => farero.roles.models()),
  roles: procedure({}, async ({ farero }) =>
    (await farero.roles.list()).map(({ selector, definedAt, boundTo, available, worksThrough, choices }) => ({
      selector,
      definedAt,
      boundTo,
      works: available || worksThrough !== undefined,
      hasChoices: choices.length > 0,
    })),
  ),
  role: procedure({ role }, async ({ farero }, { role }) => {
    const details = await farero.roles.details(role);
    return { ...details, facts: listRole(details.role) };
  }),
  changeModels: procedure(
    { role, value: z.array(text).optional(), project, seen },
    async ({ farero }, { role, value, ...change }) => {
      const { user = [], project = [] } = (await farero.roles.details(role)).models;
      const restored = value?.map((choice) => restoreChoice(choice, [...project, ...user]));
      return farero.roles.changeModels(role, { ...change, value: restored });
    },
  ),
  changeBinding: procedure(
    { role, value: role.optional(), project, seen },
    ({ farero }, { role, ...change }) => farero.roles.changeBinding(role, change),
  ),
  changeDefinition: procedure(
    { role, value: fields, project, seen },
    async ({ farero }, { role, ...change }) => {
      const stored = (await farero.roles.details(role)).definition?.[change.project ? 'project' : 'user'];
      const value = { ...change.value };
      for (const key of ['title', 'description', 'instructions'] as const)
        if (value[key] !== undefined) value[key] = restoreText(value[key], stored?.[key]);
      value.independentFrom &&= value.independentFrom.map((rival) =>
        restoreChoice(rival, stored?.requires?.independentFrom ?? []),
      );
      return farero.roles.changeDefinition(role, { ...change, value });
    },
  ),
  createRole: procedure(
    { role, instructions: text.optional(), readOnly: z.boolean(), project },
    ({ farero }, { role, ...rest }) => farero.roles.add(role, rest),
  ),
  removeRole: procedure({ role, project }, ({ farero }, { role, project }) =>
    farero.roles.remove(role, { project }),
  ),
};
