import { FareroError, quote, suggest } from '@farero/base';
import type { Config, GuidePackage } from '../config/config.ts';
import type { PinnedPackage } from '../revisions/pinned-package.ts';
import type { Caller } from './availability.ts';
import { readCatalog, type PackageCatalog } from './catalog.ts';
import { pageSizeOf } from './page.ts';
import { readSkillPage, type SkillPage } from './skill-page.ts';

/** The arguments of `plugin_guide`. */
export interface GuideRequest {
  plugin?: string;
  skill?: string;
  file?: string;
  offset?: number;
  max_chars?: number;
}

interface Identity {
  plugin: string;
  version?: string;
  /** Identifies this revision to the tools that run its commands. */
  handle: string;
}

type Summary = Identity & { displayName?: string; description?: string };

export type Guide =
  | { plugins: Summary[]; unavailable?: { plugin: string; reason: string }[] }
  | (Summary & { config: Config } & PackageCatalog)
  | (Identity & SkillPage);

/** The result of `plugin_guide`: the list of packages, one package's catalog, or a page of one of its skills. */
export async function readGuide(
  packages: readonly GuidePackage[],
  request: GuideRequest,
  caller: Caller,
): Promise<Guide> {
  const { plugin, skill, file, offset = 0 } = request;
  const size = pageSizeOf(request.max_chars);
  if (skill !== undefined) {
    const found = findPackage(packages, plugin);
    const identity = identify(found.pinned);
    return {
      ...identity,
      ...(await readSkillPage(found, { skill, file, offset, size, beside: identity }, caller)),
    };
  }
  if (file !== undefined || offset !== 0) {
    throw new FareroError('usage', 'missing-skill', 'file and offset apply to a skill, and none is named.', {
      hint: 'Add skill, or leave them out to read the catalog.',
    });
  }
  if (plugin === undefined) return { plugins: packages.map(({ pinned }) => summarize(pinned)) };
  const found = findPackage(packages, plugin);
  return { ...summarize(found.pinned), config: found.config, ...(await readCatalog(found, caller, size)) };
}

export function handleOf({ name, digest }: Pick<PinnedPackage, 'name' | 'digest'>): string {
  return `${name}@${digest}`;
}

function findPackage(packages: readonly GuidePackage[], name: string | undefined): GuidePackage {
  const found = packages.find(({ pinned }) =>
    name === undefined ? packages.length === 1 : pinned.name === name,
  );
  if (found !== undefined) return found;

  const names = packages.map(({ pinned }) => pinned.name);
  const message =
    name === undefined ? 'plugin must say whose skill to read.' : `There is no package ${quote(name)} here.`;
  throw new FareroError('usage', 'unknown-package', message, {
    hint: suggest(name ?? '', names, 'No package is in use.'),
  });
}

function identify(pinned: PinnedPackage): Identity {
  return { plugin: pinned.name, version: pinned.version, handle: handleOf(pinned) };
}

function summarize(pinned: PinnedPackage): Summary {
  const { displayName, description } = pinned.package;
  return { ...identify(pinned), displayName, description };
}
