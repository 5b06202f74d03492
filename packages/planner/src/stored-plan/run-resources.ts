import type { Provider } from '@farero/agents';
import { FareroError, own } from '@farero/base';
import { isSandboxed } from '@farero/history';
import { openRevision, type GuidePackage } from '@farero/plugins';
import {
  BUILT_IN_PROVIDERS,
  needsBrowser,
  requireBrowser,
  toProvider,
  type Browser,
} from '@farero/providers';
import { keepOutOfOtherRepositories, keepOutOfUserHome, UserEnvironment } from '@farero/sandbox';
import { grantsOf, loadSettings, type Engine, type Settings } from '@farero/store';
import type { Grants, Plan } from '@farero/workflows';
import { requireSandbox } from '../plan/access.ts';
import { refuseSharedModels } from '../roles/independence.ts';
import { providersUsedBy } from '../roles/role-context.ts';

/** What a run needs that its plan cannot hold: its packages' files, and providers, whose settings may hold keys. */
export interface RunResources {
  packages: GuidePackage[];
  providers: ReadonlyMap<string, Provider>;
  /** Present if a role uses it. */
  browser?: Browser;
  /** From the current settings, so that the user can correct them and resume. */
  grants: Grants;
  user: UserEnvironment;
  /** The user's current prices, for models that the plan has no real price for. */
  prices?: Settings['user']['prices'];
}

/** Gathers the resources to resume a run. Refuses if the run cannot go on as it was planned. */
export async function gatherResources(engine: Engine, plan: Plan): Promise<RunResources> {
  refuseSharedModels(plan);
  // Only the user's settings: the project file defines no providers, and may have changed.
  const { user: settings } = await loadSettings(engine.home, engine.home.folder);
  const [grants, user] = [grantsOf(settings), new UserEnvironment(plan.workspace.path)];

  // On Temporal the run works in the worker's checkout, not at the plan's path.
  if (plan.engine !== 'temporal') {
    keepOutOfUserHome(plan.workspace);
    if (isSandboxed(plan))
      await keepOutOfOtherRepositories(plan.workspace, { ...grants, user, hidden: [engine.home.folder] });
  }
  if (isSandboxed(plan))
    await requireSandbox('The run was planned with a sandbox, and cannot go on without one.');
  const packages = await Promise.all(
    plan.packages.map(async ({ revision, config }) => ({
      pinned: await openRevision(engine, revision),
      config,
    })),
  );
  const names = providersUsedBy(plan.roles).filter((name) => !BUILT_IN_PROVIDERS.includes(name));
  const launchable = names.map(async (name) => {
    const definition = own(settings.providers, name);
    if (definition !== undefined) return toProvider(engine.home, name, definition);
    throw new FareroError(
      'refused',
      'provider-missing',
      `The run needs provider ${name}, which has been removed.`,
      {
        hint: `Add it again: farero providers add ${name}`,
      },
    );
  });
  const providers = await Promise.all(launchable);
  const browser = needsBrowser(plan) ? requireBrowser(engine.home, settings) : undefined;
  return {
    packages,
    providers: new Map(providers.map((provider) => [provider.name, provider])),
    browser,
    grants,
    user,
    prices: settings.prices,
  };
}

/** Enough to pause or end a run, which launches nothing. */
export function emptyResources({ workspace }: Plan): RunResources {
  return {
    packages: [],
    providers: new Map(),
    grants: grantsOf({}),
    user: new UserEnvironment(workspace.path),
  };
}
