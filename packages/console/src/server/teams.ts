import * as z from 'zod';
import { procedure } from './procedure.ts';

const [role, text, project] = [z.string(), z.string(), z.boolean()];
const choices = { workflow: text, simulate: z.boolean(), readOnly: z.boolean(), worktree: z.boolean() };

export const teamProcedures = {
  templates: procedure({}, ({ farero }) => farero.workflows.list()),
  plan: procedure(choices, async ({ farero }, { workflow, ...options }) => {
    const warnings: string[] = [];
    const plan = await farero.workflows.plan(workflow, {
      ...options,
      onWarning: (text) => warnings.push(text),
    });
    return { plan, warnings };
  }),
  start: procedure(
    { ...choices, objective: text.optional() },
    async ({ farero }, { workflow, ...options }) => {
      return (await farero.workflows.start(workflow, { ...options, detach: true })).id;
    },
  ),

  roles: procedure({}, ({ farero }) => farero.roles.list()),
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
