import type { Level } from './resolved-role.ts';

/** The flag that makes a command edit the file which a choice came from. */
export function fileFlag(level: Level | undefined): string {
  return level === 'project' ? ' --project' : '';
}

/** The command that replaces a list of models at its own `level`, since a list at a lower level would not apply. */
export function replaceModels(selector: string, level: Level | undefined): string {
  if (level === 'flag') return `--model ${selector}=MODEL`;
  return `farero roles set-model ${selector} MODEL${fileFlag(level)}`;
}
