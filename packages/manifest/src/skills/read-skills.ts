import { own } from '@farero/base';
import type { Declarations } from '../extension/read-extension.ts';
import type { Findings } from '../findings.ts';
import type { Skill } from '../package.ts';
import { exists, type Tree } from '../tree/tree.ts';

/** Finds the skills in the folders directly below `skills/`. */
export async function readSkills(
  tree: Tree,
  { skillRequirements, skillSource }: Pick<Declarations, 'skillRequirements' | 'skillSource'>,
  findings: Findings,
): Promise<Record<string, Skill>> {
  const names = findSkillNames(tree, findings);
  const listed = new Set(skillSource?.skills);
  for (const name of listed) {
    const reason = `It lives in the repository ${String(skillSource?.repository)}, and has not been fetched.`;
    if (!names.has(name)) findings.addComponent('skill', name, reason);
  }
  if (names.size === 0) return {};

  // The YAML parser is large, so it loads only for a package with skills.
  const { readSkill } = await import('./read-skill.ts');
  const skills = new Map<string, Skill>();
  for (const name of names) {
    const read = await readSkill(tree, { name, fetched: listed.has(name) }, findings);
    const requires = own(skillRequirements, name) ?? { commands: [], delegation: false, browser: false };
    if (read.ok)
      skills.set(name, { name, description: read.description, folder: `skills/${name}`, requires });
    else findings.skip('skill', name, read.diagnostics);
  }
  return Object.fromEntries(skills);
}

function findSkillNames(tree: Tree, findings: Findings): Set<string> {
  if (exists(tree, 'skills') && !tree.folders.has('skills')) {
    const message = 'skills is not a folder of the package. No skill is loaded.';
    findings.warn({ file: 'skills' }, { code: 'not-a-folder', message, fix: 'Make it one.' });
  }

  const names = new Set<string>();
  for (const file of [...tree.files.keys(), ...tree.leftOut.keys()]) {
    const [top, name, leaf, ...deeper] = file.split('/');
    if (top !== 'skills' || name === undefined || deeper.length > 0) continue;
    if (leaf === 'SKILL.md' || (leaf === undefined && tree.leftOut.has(file))) {
      names.add(name);
    } else if ((leaf ?? name).toLowerCase() === 'skill.md') {
      const fix = 'A skill is a file skills/NAME/SKILL.md, in exactly those capitals.';
      findings.warn({ file }, { code: 'misplaced-skill', message: 'This file is not read as a skill.', fix });
    }
  }
  return names;
}
