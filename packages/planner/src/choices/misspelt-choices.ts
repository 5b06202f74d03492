import { nearest } from '@farero/base';
import { listPackageNames } from '@farero/plugins';
import { isAgentFile, nearestAgentFile, parseSelector, shortName } from '@farero/roles';
import type { Engine, Settings } from '@farero/store';
import type { FoundWorkflow } from '../catalog/templates.ts';

/**
 * Warns of a saved choice for an unknown package or local role whose name is close to one in this run. Other unknown
 * names may be for another project, or for a package that is not installed yet.
 */
export function warnOfMisspeltChoices(
  engine: Engine,
  settings: Settings,
  { packages, selectors }: FoundWorkflow,
  warn: (text: string) => void,
): void {
  const { user, project } = settings;
  const inRun = packages.map(({ name }) => name);
  const existing = new Set([...inRun, ...listPackageNames(engine, settings)]);
  const localRoles = new Set(Object.keys({ ...user.roles, ...project.roles }));

  const meantPackage = (name: string): string | undefined =>
    existing.has(name) ? undefined : nearest(name, inRun);
  const nearestRole = (role: string, owner?: string): string | undefined => {
    const owned = selectors.filter(
      (selector) => parseSelector(selector).package === owner && !isAgentFile(selector),
    );
    const meant = nearest(role, owned.map(shortName));
    return owned.find((selector) => shortName(selector) === meant);
  };
  const meantRole = (selector: string): string | undefined => {
    const { package: name, role } = parseSelector(selector);
    if (localRoles.has(selector)) return undefined;
    if (isAgentFile(selector)) return nearestAgentFile(selector, selectors);
    if (name === undefined) return nearestRole(role);
    const owner = meantPackage(name);
    return owner && nearestRole(role, owner);
  };

  const files = { 'your settings': user, 'the project file': project };
  for (const [place, file] of Object.entries(files)) {
    const rivals = Object.values(file.roles ?? {}).flatMap((role) => role.requires?.independentFrom ?? []);
    const sections = [
      ['models', Object.keys(file.models ?? {}), meantRole],
      ['bindings', Object.keys(file.bindings ?? {}), meantRole],
      ['config', Object.keys(file.config ?? {}), meantPackage],
      ['independentFrom', new Set(rivals), meantRole],
    ] as const;
    for (const [section, keys, findMeant] of sections) {
      for (const key of keys) {
        const meant = findMeant(key);
        if (meant === undefined) continue;
        warn(
          `"${section}" in ${place} names ${key}, which does not exist, so it is ignored. Did you mean ${meant}?`,
        );
      }
    }
  }
}
