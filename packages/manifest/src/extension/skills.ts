import { quote } from '@farero/base';
import type { Skill, SkillSource } from '../package.ts';
import { exists } from '../tree/tree.ts';
import type { DeclaredSkillSource, Extension } from './extension.schema.ts';
import { readPath } from './paths.ts';
import type { Scope } from './scope.ts';

export function readSkillRequirements(extension: Extension, scope: Scope): Record<string, Skill['requires']> {
  const fetched = new Set(extension.skillSource?.skills);
  return scope.mapEntries(extension.skills, (declared, entry, name) => {
    const { requiresCommands: commands = [], delegation = false, browser = false } = declared;
    entry.at('requiresCommands').checkReferences('command', commands, extension.commands);
    if (!fetched.has(name) && !exists(scope.reading.tree, `skills/${name}/SKILL.md`)) {
      entry.warn({
        code: 'absent-skill',
        message: `These requirements are for ${quote(name)}, and the package has no such skill.`,
        fix: 'Add the skill, or remove them.',
      });
    }
    return { commands, delegation, browser };
  });
}

export function readSkillSource(source: DeclaredSkillSource, scope: Scope): SkillSource {
  const references = Object.entries(source.references ?? {}).map(([here, upstream]): [string, string] => {
    const entry = scope.at('references', here);
    const [to, from] = [readPath(here, entry), readPath(upstream, entry)];
    if (to === '' || from === '') {
      const message = 'A reference names no file.';
      entry.error({ code: 'invalid-path', message, fix: 'Give a path on both sides.' });
    }
    return [to ?? here, from ?? upstream];
  });
  const root = readPath(source.root, scope.at('root')) ?? source.root;
  return { ...source, root, references: Object.fromEntries(references) };
}
