import type { FareroError } from '@farero/base';
import { openAllPackages, type OpenedPackages, type PinnedPackage } from '@farero/plugins';
import type { Ask, Offer } from '@farero/providers';
import { parseSelector, type RoleContext } from '@farero/roles';
import {
  loadAgentFiles,
  loadSettings,
  withAgentFiles,
  type AgentFiles,
  type Engine,
  type Settings,
} from '@farero/store';
import { listOffers } from '../roles/assign-models.ts';
import { roleContext } from '../roles/role-context.ts';

/** The packages, providers and settings that listings show, and that saved choices are checked against. */
export interface Catalog {
  packages: readonly PinnedPackage[];
  offers: readonly Offer[];
  /** With `agentFiles` among the local roles. */
  settings: Settings;
  agentFiles: AgentFiles;
  withheld: OpenedPackages['withheld'];
}

/** `models` are choices about to be saved, which may name the `offline` agent. */
export async function readCatalog(engine: Engine, models: string[] = [], ask?: Ask): Promise<Catalog> {
  const settings = await loadSettings(engine.home, engine.cwd);
  const [{ packages, withheld }, offers, agentFiles] = await Promise.all([
    openAllPackages(engine, settings),
    listOffers(engine, settings, models, ask),
    loadAgentFiles(engine.home, engine.cwd),
  ]);
  return { packages, offers, settings: withAgentFiles(settings, agentFiles), agentFiles, withheld };
}

/** As `readCatalog`, but throws if the role's package is disabled or not synced. */
export async function readCatalogForRole(
  engine: Engine,
  selector: string,
  models?: string[],
  ask?: Ask,
): Promise<Catalog> {
  const catalog = await readCatalog(engine, models, ask);
  const absent = catalog.withheld.find(({ name }) => name === parseSelector(selector).package);
  if (absent) throw absent.error;
  return catalog;
}

/** Why a package that one of the roles belongs to cannot be used, if there is such a package. */
export function whyWithheld({ withheld }: Catalog, selectors: readonly string[]): FareroError | undefined {
  return withheld.find(({ name }) => selectors.some((role) => role.startsWith(`${name}/`)))?.error;
}

export function contextOf({ packages, offers, settings }: Catalog): RoleContext {
  return roleContext(packages, offers, settings);
}
