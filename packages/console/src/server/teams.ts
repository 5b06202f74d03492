import { FareroError } from '@farero/base';
import { placeholdersIn } from '@farero/sdk';
import * as z from 'zod';
import { outlinePlan } from './outline.ts';
import { procedure } from './procedure.ts';

const text = z.string();
const choices = { workflow: text, simulate: z.boolean(), readOnly: z.boolean(), worktree: z.boolean() };

export const teamProcedures = {
  templates: procedure({}, ({ farero }) => farero.workflows.list()),
  plan: procedure(choices, async ({ farero }, { workflow, ...options }) => {
    const warnings: string[] = [];
    const plan = await farero.workflows.plan(workflow, {
      ...options,
      onWarning: (text) => warnings.push(text),
    });
    return { plan: outlinePlan(plan), warnings };
  }),
  start: procedure(
    { ...choices, objective: text.optional() },
    async ({ farero }, { workflow, ...options }) => {
      const template = (await farero.workflows.list()).find(({ name }) => name === workflow);
      requireFilledObjective(template?.objective ?? '', options.objective);
      return (await farero.workflows.start(workflow, { ...options, detach: true })).id;
    },
  ),
};

/** The engine does not check a typed objective for placeholders, but this one was edited from the template's. */
function requireFilledObjective(original: string, edited = original): void {
  const refusal = (message: string, hint: string): FareroError =>
    new FareroError('usage', 'objective-needed', message, { hint });
  if (edited.trim() === '') throw refusal('The run has no objective.', 'Say what the team should do.');
  const left = placeholdersIn(original).find((placeholder) => placeholdersIn(edited).includes(placeholder));
  if (left)
    throw refusal(`The objective has an unfilled placeholder: ${left}`, 'Replace it with your own words.');
}
