import type { Level } from './resolved-role.ts';

/** The flag that makes a command edit the file which a choice came from. */
export function fileFlag(level: Level | undefined): string {
  return level === 'project' ? ' --project' : '';
}

/** What to type to replace a list chosen at `level`. A choice at a lower level would be hidden by it. */
export function replaceModels(selector: string, level: Level | undefined): string {
  if (level === 'flag') return `--model ${selector}=MODEL`;
  return `farero roles set-model ${selector} MODEL${fileFlag(level)}`;
}
