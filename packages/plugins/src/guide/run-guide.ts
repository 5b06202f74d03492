import { own } from '@farero/base';
import type { GuidePackage } from '../config/config.ts';
import type { Caller } from './availability.ts';
import { pageRequestOf, readGuide, type GuideRequest } from './guide.ts';
import {
  listRepositorySkills,
  readRepositorySkill,
  REPOSITORY_PLUGIN,
  REPOSITORY_SUMMARY,
  type RepositorySkill,
} from './repository-skills.ts';

/** The guide as a run's agents get it: the run's packages, and the repository's skills as if they were one more. */
export async function readRunGuide(
  packages: readonly GuidePackage[],
  skills: readonly RepositorySkill[],
  request: GuideRequest,
  caller: Caller,
): Promise<object> {
  const { plugin, skill = '' } = request;
  const isOnlyOwner =
    skills.some(({ name }) => name === skill) &&
    !packages.some(({ pinned }) => own(pinned.package.skills, skill));
  if (plugin === undefined ? isOnlyOwner : plugin === REPOSITORY_PLUGIN) {
    const page = pageRequestOf(request);
    return page ? readRepositorySkill(skills, page) : listRepositorySkills(skills);
  }
  const guide = await readGuide(packages, request, caller);
  return 'plugins' in guide && skills.length > 0
    ? { plugins: [...guide.plugins, REPOSITORY_SUMMARY] }
    : guide;
}
