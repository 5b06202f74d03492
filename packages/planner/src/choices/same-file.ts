import { FareroError, own, type ErrorCode } from '@farero/base';
import { isAgentFile } from '@farero/roles';
import type { Settings } from '@farero/store';
import { settingsKindOf, type SaveOptions } from './save.ts';

/**
 * Refuses to name a local role that only the other file has: a teammate has only the project's roles, and another
 * project only the user's.
 */
export function requireInSameFile(
  settings: Settings,
  local: string,
  options: SaveOptions,
  code: ErrorCode,
): void {
  const isIn = (kind: 'user' | 'project'): boolean => own(settings[kind].roles, local) !== undefined;
  if (isIn(settingsKindOf(options)) || !(isIn('user') || isIn('project'))) return;
  const [message, hint] = !options.project
    ? [`${local} is this project's, and your own settings apply in every project.`, 'Add --project.']
    : isAgentFile(local)
      ? [
          `${local} is in your home folder, so your team would not have it.`,
          'Copy its file into the repository.',
        ]
      : [
          `${local} is in your own settings, so your team would not have it.`,
          `Create it in the project file: farero roles create ${local} --project`,
        ];
  throw new FareroError('refused', code, message, { hint });
}
