import { FareroError } from '@farero/base';
import type { Plan } from '@farero/workflows';
import type { PlanOptions } from './plan-options.ts';

/** Such as `<describe the task>`, but neither `Array<string>` nor a tag in backticks. */
const PLACEHOLDER = /(?<![\w`])<\p{L}[\p{L}\d ,.'’_-]{0,200}>(?!`)/u;
const MAX_OBJECTIVE_LENGTH = 16 * 1024 * 1024;

export interface ObjectiveOptions extends Pick<PlanOptions, 'text' | 'objective'> {
  /** Asked for the text when the objective is missing or has an unfilled placeholder. */
  askText?: (placeholder: string | undefined) => Promise<string>;
}

type TemplateText = Pick<Plan['template'], 'objective' | 'defaultObjective'>;

export interface Objective {
  text: string;
  /** Present if the text is blank or has an unfilled placeholder. */
  gap?: { placeholder?: string };
}

export const placeholdersIn = (text: string): string[] => [
  ...new Set(text.match(new RegExp(PLACEHOLDER, 'gu'))),
];

export function composeObjective(template: TemplateText, { text, objective }: ObjectiveOptions): Objective {
  const given = isBlank(text) ? undefined : text;
  const start = objective ?? template.objective ?? '';
  // Only a template has placeholders: the user's own objective may hold markup.
  const placeholders = objective === undefined ? placeholdersIn(start) : [];
  const [placeholder, another] = placeholders;

  if (given === undefined && isBlank(start) && template.defaultObjective)
    return { text: template.defaultObjective };
  if (given === undefined)
    return { text: start, gap: isBlank(start) || placeholder ? { placeholder } : undefined };
  if (placeholder === undefined) return { text: isBlank(start) ? given : `${start}\n\n${given}` };
  if (another !== undefined) {
    throw new FareroError(
      'usage',
      'objective-needed',
      `The objective has more than one placeholder: ${start}`,
      {
        hint: 'Write the whole objective with --objective or --objective-file.',
      },
    );
  }
  return { text: start.split(placeholder).join(given) };
}

export async function requireObjective(template: TemplateText, options: ObjectiveOptions): Promise<string> {
  let objective = composeObjective(template, options);
  if (objective.gap && options.askText) {
    const text = await options.askText(objective.gap.placeholder);
    objective = composeObjective(template, { objective: options.objective, text });
  }
  if (objective.gap) {
    const { placeholder } = objective.gap;
    const message = placeholder
      ? `The objective has an unfilled placeholder: ${placeholder}`
      : 'The run has no objective.';
    throw new FareroError('usage', 'objective-needed', message, {
      hint: 'Say what to do, in quotes, after the command or its template. Or give --objective-file FILE.',
    });
  }
  if (objective.text.length <= MAX_OBJECTIVE_LENGTH) return objective.text;
  throw new FareroError(
    'refused',
    'objective-too-long',
    `The objective is over ${MAX_OBJECTIVE_LENGTH} characters.`,
    {
      hint: 'Put the material in a file in the workspace, and name that file in the objective.',
    },
  );
}

function isBlank(text: string | undefined): boolean {
  return text === undefined || text.trim() === '';
}
