import { FareroError, quote, suggest } from '@farero/base';
import type { Availability } from './availability.ts';
import { readSkillPage, type PageRequest, type SkillPage } from './skill-page.ts';

/** What `plugin_guide` calls the repository. No package's name begins with a dot. */
export const REPOSITORY_PLUGIN = '.repository';

/** A skill of the repository that a run works in. */
export interface RepositorySkill {
  name: string;
  description: string;
  /** Its folder in the repository. */
  path: string;
  /** The run's copy of that folder. */
  folder: string;
  /** It is to be used only when the person asks for it. */
  onRequest?: true;
}

export const REPOSITORY_SUMMARY = {
  plugin: REPOSITORY_PLUGIN,
  description: 'The skills of the repository that you work in.',
};

type About = Availability & { path: string; note?: string };

export type RepositoryCatalog = typeof REPOSITORY_SUMMARY & {
  skills: (About & Pick<RepositorySkill, 'name' | 'description'>)[];
};

export function listRepositorySkills(skills: readonly RepositorySkill[]): RepositoryCatalog {
  return {
    ...REPOSITORY_SUMMARY,
    skills: skills.map((skill) => ({ name: skill.name, description: skill.description, ...about(skill) })),
  };
}

/** `folder` lets the agent run a skill's scripts as they were when the run began, or as the base has them. */
export function readRepositorySkill(
  skills: readonly RepositorySkill[],
  request: PageRequest,
): Promise<SkillPage & { plugin: string; folder: string }> {
  const skill = skills.find(({ name }) => name === request.skill);
  if (skill === undefined) {
    const names = skills.map(({ name }) => name);
    throw new FareroError('usage', 'unknown-skill', `The repository has no skill ${quote(request.skill)}.`, {
      hint: suggest(request.skill, names, 'It has none.'),
    });
  }
  const { folder } = skill;
  return readSkillPage({ folder }, request, { plugin: REPOSITORY_PLUGIN, folder, ...about(skill) });
}

function about({ path, onRequest }: RepositorySkill): About {
  return { path, status: 'available', ...(onRequest && { note: 'Use it only if your task asks for it.' }) };
}
