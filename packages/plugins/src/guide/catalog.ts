import path from 'node:path';
import { own } from '@farero/base';
import type { Component, Field } from '@farero/manifest';
import type { GuidePackage } from '../config/config.ts';
import { availabilityOf, type Availability, type Caller } from './availability.ts';
import { readSkillFile, sizeOfSkillFile, SKILL_FILE } from './skill-files.ts';

export interface PackageCatalog {
  instructions?: string;
  /** Each available skill has its `SKILL.md` as `instructions`, if they all fit on one page. */
  skills: (Availability & { name: string; description?: string; instructions?: string })[];
  skillsNote?: string;
  commands: (Availability & {
    name: string;
    description?: string;
    readOnly: boolean;
    inputs: Record<string, Field>;
  })[];
  /** The rest: roles, templates, MCP servers and extensions. */
  components: Component[];
}

export async function readCatalog(
  subject: GuidePackage,
  caller: Caller,
  pageSize: number,
): Promise<PackageCatalog> {
  const { pinned } = subject;
  const pack = pinned.package;
  const skills: PackageCatalog['skills'] = pack.components
    .filter(({ kind }) => kind === 'skill')
    .map(({ name }) => ({
      name,
      description: own(pack.skills, name)?.description,
      ...availabilityOf(subject, 'skill', name, caller),
    }));
  const commands = Object.entries(pack.commands).map(([name, { description, readOnly, inputs }]) => ({
    name,
    description,
    readOnly,
    inputs,
    ...availabilityOf(subject, 'command', name, caller),
  }));
  const components = pack.components
    .filter(({ kind }) => kind !== 'skill' && kind !== 'command')
    .map(({ kind, name }) => ({ kind, name, ...availabilityOf(subject, kind, name, caller) }));
  const catalog = { instructions: pack.instructions, skills, commands, components };

  const available = skills.flatMap((entry) => {
    const skill = entry.status === 'available' ? own(pack.skills, entry.name) : undefined;
    return skill === undefined ? [] : [{ entry, folder: path.join(pinned.folder, skill.folder) }];
  });
  const sizes = await Promise.all(available.map(({ folder }) => sizeOfSkillFile(folder, SKILL_FILE)));
  if (sizes.reduce((sum, size) => sum + size, 0) > pageSize) {
    const example = JSON.stringify({ plugin: pinned.name, skill: available[0]?.entry.name });
    return {
      ...catalog,
      skillsNote: `Skill text is left out. Ask for one skill at a time, as in ${example}.`,
    };
  }
  for (const { entry, folder } of available) entry.instructions = await readSkillFile(folder, SKILL_FILE);
  return catalog;
}
