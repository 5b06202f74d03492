import type { ModelChoice } from '@farero/manifest';
import type { AgentDefinition } from './definition.ts';
import { textsOf, type Fields } from './fields.ts';

const MAX_MODELS = 16;
/** Words that leave the choice to the client. */
const NO_MODEL = new Set(['', 'inherit', 'default', 'auto']);

interface Particulars {
  instructions: string;
  mayEdit: boolean;
  /** Whether some paths are kept from editing. */
  exceptsPaths?: boolean;
  /** The keys that say which tools it has. Only the grant of editing is taken from them. */
  toolKeys?: string[];
  /** The keys that may hold its reasoning effort. */
  effortKeys?: string[];
}

/** Completes a definition with what every format spells alike: `name`, `description` and `model`. */
export function define(fields: Fields, particulars: Particulars): AgentDefinition {
  const { instructions, mayEdit, exceptsPaths = false, toolKeys = [], effortKeys = [] } = particulars;
  const [title, description] = [fields.text('name'), fields.text('description')];
  const models = readModels(fields, effortKeys);
  const partly = toolKeys.filter((key) => fields.take(key) !== undefined);
  const ignored = [...fields.unread, ...partly.map((key) => `${key} (apart from editing)`)];
  // A role writes in the whole workspace or nowhere, and must not get the paths that its author kept from it.
  if (mayEdit && exceptsPaths) ignored.push('editing (since some paths are excepted)');
  return { title, description, instructions, readOnly: !mayEdit || exceptsPaths, models, ignored };
}

function readModels(fields: Fields, effortKeys: string[]): ModelChoice[] {
  const named = textsOf(fields.take('model')).map(toModelId);
  return named
    .filter((id) => !NO_MODEL.has(id))
    .slice(0, MAX_MODELS)
    .map((id) => {
      // opencode writes the effort after a #.
      const [model = id, effort = effortKeys.map((key) => fields.text(key)).find(Boolean)] = id.split('#');
      return effort === undefined ? { model } : { model, effort: effort.toLowerCase() };
    });
}

/** Editors write a model as their menu shows it: `Claude Sonnet 4.5 (copilot)` is `claude-sonnet-4.5`. */
function toModelId(name: string): string {
  const [beforeNote = ''] = name.split('(');
  // The ids of a gateway can depend on their capitals.
  return name.includes('/') ? name.trim() : beforeNote.trim().toLowerCase().replace(/\s+/g, '-');
}
