import type { RunView } from '@farero/history';
import type { Farero, FareroOptions } from './api/farero.ts';
import type { StartOptions } from './api/options.ts';
import { Engine } from './engine.ts';
import { lazily } from './open/lazily.ts';
import { openPlugins } from './open/plugins.ts';
import { openRuns } from './open/runs.ts';
import type { Target } from './planning/templates.ts';

const providers = lazily(() => import('./providers/manage.ts'));
const listings = lazily(() => import('./planning/listings.ts'));
const localRoles = lazily(() => import('./choices/local-roles.ts'));
const packageRoles = lazily(() => import('./choices/package-roles.ts'));

/** Opens a home folder. Nothing is read or created until a method needs it. */
export function openFarero(options: FareroOptions = {}): Farero {
  return fareroOf(new Engine(options));
}

async function start(engine: Engine, target: Target, choices: StartOptions): Promise<RunView> {
  if (choices.sandbox !== 'off' && choices.engine !== 'temporal')
    await (await import('./open/try-sandbox.ts')).beginTryingSandbox();
  return (await import('./control/start.ts')).startWorkflow(engine, target, choices);
}

export function fareroOf(engine: Engine): Farero {
  return {
    plugins: openPlugins(engine),
    providers: {
      add: async (name, provider = {}) => (await providers()).addProvider(engine, name, provider),
      remove: async (name) => (await providers()).removeProvider(engine, name),
      list: async () => (await providers()).listProviders(engine),
    },
    roles: {
      list: async () => (await listings()).listRoles(engine),
      show: async (name) => (await listings()).showRole(engine, name),
      create: async (name, role = {}) => (await localRoles()).createRole(engine, name, role),
      remove: async (name, where = {}) => (await localRoles()).removeRole(engine, name, where),
      setModels: async (role, models, where = {}) =>
        (await packageRoles()).setModels(engine, role, models, where),
      bind: async (role, local, where = {}) => (await packageRoles()).bindRole(engine, role, local, where),
      reset: async (role, where = {}) => (await packageRoles()).resetRole(engine, role, where),
      setup: async (name, where = {}) => (await packageRoles()).setUpPackage(engine, name, where),
      run: async (role, choices = {}) => start(engine, { role }, choices),
    },
    workflows: {
      list: async () => (await listings()).listWorkflows(engine),
      graph: async (name, { from } = {}) => (await listings()).graphWorkflow(engine, name, from),
      plan: async (name, choices = {}) =>
        (await import('./planning/preview.ts')).previewPlan(engine, name, choices),
      start: async (name, choices = {}) => start(engine, { workflow: name }, choices),
    },
    runs: openRuns(engine),
    demo: async (repository, choices = {}) =>
      (await import('./control/demo.ts')).runDemo(engine, repository, choices),
    doctor: async () => (await import('./doctor.ts')).runDoctor(engine),
    close: () => engine.close(),
  };
}
