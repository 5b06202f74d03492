import { Engine } from '@farero/store';
import type { Farero, FareroOptions } from '../api/farero.ts';
import type { Context } from '../context.ts';
import { openPlugins } from './plugins.ts';
import { openRuns } from './runs.ts';

/** Opens a home folder. Nothing is read or created until a method needs it. */
export function openFarero({ home, cwd, onWarning = () => undefined }: FareroOptions = {}): Farero {
  return fareroOf({ engine: new Engine({ home, cwd }), warn: onWarning });
}

/** Each method loads its code on first use, so that a command pays only for what it does. */
export function fareroOf(context: Context): Farero {
  const { engine } = context;
  return {
    plugins: openPlugins(engine),
    providers: {
      add: async (name, provider = {}) =>
        (await import('@farero/providers')).addProvider(engine, name, provider),
      remove: async (name) => (await import('@farero/providers')).removeProvider(engine, name),
      list: async () => (await import('@farero/providers')).listProviders(engine),
    },
    roles: {
      list: async () => (await import('@farero/planner')).listRoles(engine),
      show: async (name) => (await import('@farero/planner')).showRole(engine, name),
      create: async (name, role = {}) => (await import('@farero/planner')).createRole(engine, name, role),
      remove: async (name, where = {}) => (await import('@farero/planner')).removeRole(engine, name, where),
      setModels: async (role, models, where = {}) =>
        (await import('@farero/planner')).setModels(engine, role, models, where),
      bind: async (role, local, where = {}) =>
        (await import('@farero/planner')).bindRole(engine, role, local, where),
      reset: async (role, where = {}) => (await import('@farero/planner')).resetRole(engine, role, where),
      setup: async (name, where = {}) => (await import('@farero/planner')).setUpPackage(engine, name, where),
      run: async (role, options = {}) =>
        (await import('../runs/start.ts')).startWorkflow(context, { role }, options),
    },
    workflows: {
      list: async () => (await import('@farero/planner')).listWorkflows(engine),
      graph: async (name, { from } = {}) =>
        (await import('@farero/planner')).graphWorkflow(engine, name, from),
      plan: async (name, options = {}) =>
        (await import('../runs/preview.ts')).previewPlan(context, name, options),
      start: async (workflow, options = {}) =>
        (await import('../runs/start.ts')).startWorkflow(context, { workflow }, options),
    },
    runs: openRuns(context),
    demo: async (repository, options = {}) =>
      (await import('../demo.ts')).runDemo(context, repository, options),
    doctor: async () => (await import('../doctor.ts')).runDoctor(engine),
    close: () => engine.close(),
  };
}
