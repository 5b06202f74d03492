import { FareroError } from '@farero/base';
import { placeholdersIn } from '@farero/sdk';
import * as z from 'zod';
import { outlinePlan } from './outline.ts';
import { procedure } from './procedure.ts';
import { DETACHED, fixOptions, started } from './run-options.ts';
import { onWarning, withWarnings } from './warnings.ts';

const [text, texts, flag] = [z.string().optional(), z.array(z.string()).optional(), z.boolean().optional()];
const choices = {
  ...fixOptions,
  workflow: z.string(),
  pr: text,
  head: text,
  base: text,
  simulate: flag,
  readOnly: flag,
  worktree: flag,
  findings: flag,
  unattended: flag,
  with: texts,
  requireRoles: texts,
  labels: z.record(z.string(), z.string()).optional(),
  failOn: z.enum(['critical', 'high', 'medium', 'low']).optional(),
  sandbox: z.enum(['required', 'auto', 'off']).optional(),
};

export const templateProcedures = {
  templates: procedure({}, async ({ farero }) =>
    (await farero.workflows.list()).map((template) => ({
      ...template,
      placeholders: placeholdersIn(template.objective ?? ''),
    })),
  ),
  plan: procedure(choices, ({ farero }, { workflow, ...options }) =>
    withWarnings(async () => ({
      plan: outlinePlan(await farero.workflows.plan(workflow, { ...options, onWarning })),
    })),
  ),
  start: procedure({ ...choices, text, objective: text }, async ({ farero }, { workflow, ...options }) => {
    if (options.objective !== undefined) {
      const template = (await farero.workflows.list()).find(({ name }) => name === workflow);
      requireFilledObjective(template?.objective ?? '', options.objective);
    }
    return started(() => farero.workflows.start(workflow, { ...options, ...DETACHED }));
  }),
};

/** The engine does not check a typed objective for placeholders, but this one was edited from the template's. */
function requireFilledObjective(original: string, edited: string): void {
  const left = placeholdersIn(original).find((placeholder) => placeholdersIn(edited).includes(placeholder));
  if (left === undefined) return;
  throw new FareroError('usage', 'objective-needed', `The objective has an unfilled placeholder: ${left}`, {
    hint: 'Replace it with your own words.',
  });
}
