// Some changes are refused if they are made twice, such as removing a role. If an operation died and is done again,
// it must succeed where its first try made the change, and still be refused where the first try would have been.
// So each of these methods records what the first try found.
import { FareroError, hasCode, own } from '@farero/base';
import type { RunView } from '@farero/history';
import { describeCreated, describeSaved, type SavedRoles, type SaveOptions } from '@farero/planner';
import {
  sweepRevisions,
  type ConfigChange,
  type ConfigView,
  type Removal,
  type RemoveOptions,
} from '@farero/plugins';
import { loadSettings, settingsFileFor, type Engine, type Settings, type SettingsKind } from '@farero/store';
import type { Farero } from '../api/farero.ts';
import type { FrontEnd } from '../api/front-end.ts';
import type { OperationScope } from '../context.ts';

interface Repeat {
  engine: Engine;
  operation: OperationScope;
}

/** The same API, safe to call again as part of the same operation. */
export function repeatable(repeat: Repeat, farero: FrontEnd): FrontEnd {
  const { engine } = repeat;
  const { plugins, providers, roles, runs } = farero;
  return {
    ...farero,
    plugins: {
      ...plugins,
      config: (name, change = {}) => configure(repeat, farero, name, change),
      remove: (name, options) => removeOnce(repeat, farero, name, options),
    },
    runs: { ...runs, cancel: (run) => cancel(farero, run) },
    providers: {
      ...providers,
      remove: async (name) => {
        const isDone = await cameTrue(
          repeat,
          ({ user }) =>
            own(user.providers, name) === undefined && (name !== 'browser' || user.browser === undefined),
        );
        if (!isDone) await providers.remove(name);
      },
    },
    roles: {
      ...roles,
      create: async (name, role = {}) =>
        (await cameTrue(repeat, (settings) => hasRole(settings, role, name)))
          ? describeCreated(engine, name, role)
          : roles.create(name, role),
      remove: async (name, where = {}) =>
        (await cameTrue(repeat, (settings) => !hasRole(settings, where, name)))
          ? saved(engine, where)
          : roles.remove(name, where),
      reset: async (name, where = {}) => {
        const isDone = await cameTrue(repeat, (settings) => !hasChoice(settings, where, name));
        return roles.reset(name, where).catch((error: unknown) => {
          // If the role is gone, its name was known only through the saved choice, which the first try removed.
          if (isDone && error instanceof FareroError && error.status === 'usage') return saved(engine, where);
          throw error;
        });
      },
    },
  };
}

/** Whether `holds` is true now, and was false when the operation was first tried. */
async function cameTrue(
  { engine, operation }: Repeat,
  holds: (settings: Settings) => boolean,
): Promise<boolean> {
  const now = holds(await loadSettings(engine.home, engine.cwd));
  return !operation.recordOnce('held', now) && now;
}

/** A key that the package no longer declares can be unset only while it is saved. */
async function configure(
  { engine, operation }: Repeat,
  farero: Farero,
  name: string,
  change: ConfigChange,
): Promise<ConfigView> {
  const { unset = [] } = change;
  if (unset.length === 0) return farero.plugins.config(name, change);
  const settings = await loadSettings(engine.home, engine.cwd);
  const now = Object.keys(own(settings[kindOf(change)].config, name) ?? {});
  const gone = operation.recordOnce('keys', now).filter((key) => !now.includes(key));
  const view = await farero.plugins.config(name, {
    ...change,
    unset: unset.filter((key) => !gone.includes(key)),
  });
  return { ...view, file: view.file ?? (await settingsFileFor(engine.home, engine.cwd, kindOf(change))) };
}

/** The owner may still be ending the run, as the first try asked. */
function cancel({ runs }: Farero, name: string): Promise<RunView> {
  return runs.cancel(name).catch(async (error: unknown) => {
    const run = hasCode(error, 'run-ended') ? await runs.wait(name) : undefined;
    if (run?.status === 'cancelled') return run;
    throw error;
  });
}

async function saved(engine: Engine, where: SaveOptions): Promise<SavedRoles> {
  return describeSaved(engine, await settingsFileFor(engine.home, engine.cwd, kindOf(where)), []);
}

function kindOf({ project }: SaveOptions): SettingsKind {
  return project === true ? 'project' : 'user';
}

function hasRole(settings: Settings, where: SaveOptions, name: string): boolean {
  return own(settings[kindOf(where)].roles, name) !== undefined;
}

function hasChoice(settings: Settings, where: SaveOptions, name: string): boolean {
  const { bindings, models } = settings[kindOf(where)];
  return Object.keys({ ...bindings, ...models }).some((key) => key === name || key.endsWith(`/${name}`));
}

/** An operation that is done again must not be refused for what its first try removed. */
async function removeOnce(
  { engine, operation }: Repeat,
  { plugins }: Farero,
  name: string,
  options: RemoveOptions,
): Promise<Removal> {
  const approve = async (removal: Removal): Promise<boolean> => {
    const isApproved = await options.approve(removal);
    if (isApproved) operation.recordOnce('removal', removal);
    return isApproved;
  };
  try {
    return await plugins.remove(name, { ...options, approve });
  } catch (error) {
    const isGone = hasCode(error, 'unknown-package', 'not-pinned');
    const removal = isGone && operation.recordOnce<Removal | null>('removal', null);
    if (!removal) throw error;
    await sweepRevisions(engine);
    return removal;
  }
}
