import { listRole } from '@farero/sdk';
import * as z from 'zod';
import { procedure } from './procedure.ts';

const [role, text, project] = [z.string(), z.string(), z.boolean()];

export const roleProcedures = {
  models: procedure({}, ({ farero }) => farero.roles.models()),
  roles: procedure({}, async ({ farero }) =>
    (await farero.roles.list()).map((role) => ({ ...role, facts: listRole(role) })),
  ),
  setModels: procedure({ role, models: z.array(text), project }, ({ farero }, { role, models, project }) =>
    farero.roles.setModels(role, models, { project }),
  ),
  bind: procedure({ role, local: role, project }, ({ farero }, { role, local, project }) =>
    farero.roles.bind(role, local, { project }),
  ),
  reset: procedure({ role, project }, ({ farero }, { role, project }) =>
    farero.roles.reset(role, { project }),
  ),
  createRole: procedure(
    { role, instructions: text.optional(), readOnly: z.boolean(), project },
    ({ farero }, { role, ...rest }) => farero.roles.create(role, rest),
  ),
  removeRole: procedure({ role, project }, ({ farero }, { role, project }) =>
    farero.roles.remove(role, { project }),
  ),
};
