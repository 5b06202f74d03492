import { FareroError, quote, suggest } from '@farero/base';
import type { Config, GuidePackage } from '../config/config.ts';
import type { PinnedPackage } from '../revisions/pinned-package.ts';
import type { Caller } from './availability.ts';
import { readCatalog, type PackageCatalog } from './catalog.ts';
import { pageSizeOf } from './page.ts';
import { readPackageSkill, type PageRequest, type SkillPage } from './skill-page.ts';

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
  const size = pageSizeOf(request.max_chars);
  const page = pageRequestOf(request);
  if (page === undefined && request.plugin === undefined)
    return { plugins: packages.map(({ pinned }) => summarize(pinned)) };
  const found = findPackage(packages, request.plugin);
  if (page !== undefined) return readPackageSkill(found, page, caller, identify(found.pinned));
  return { ...summarize(found.pinned), config: found.config, ...(await readCatalog(found, caller, size)) };
}

/** Undefined if the request is for a list or a catalog. */
export function pageRequestOf({ skill, file, offset = 0, max_chars }: GuideRequest): PageRequest | undefined {
  if (skill !== undefined) return { skill, file, offset, size: pageSizeOf(max_chars) };
  if (file === undefined && offset === 0) return undefined;
  throw new FareroError('usage', 'missing-skill', 'file and offset apply to a skill, and none is named.', {
    hint: 'Add skill, or leave them out to read the catalog.',
  });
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
