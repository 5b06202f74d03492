import type { RoleDescription } from '@farero/roles';
import type { NewRole, Roles, SavedRoles, SaveOptions } from '@farero/sdk';
import type { PlanFlags } from '../arguments/flags.ts';
import { drive } from '../driving/drive.ts';
import { outcomeOf } from '../driving/run-outcome.ts';
import type { Outcome } from '../outcome.ts';
import type { Block } from '../output/blocks.ts';
import { hiddenNote, leftNote, roleList, roleView, savedView } from '../views/roles.ts';
import { planOptionsOf } from './plan-options.ts';
import { withFarero } from './with-farero.ts';

export function list(): Promise<Outcome> {
  return withFarero(async (farero) => {
    const roles = await farero.roles.list();
    return { fields: { roles }, ...roleList(roles) };
  });
}

export function show(selector: string): Promise<Outcome> {
  return withFarero(async ({ roles }) => {
    const role = await roles.show(selector);
    return { fields: { role }, stdout: roleView(role) };
  });
}

export function setup(name: string, where: SaveOptions): Promise<Outcome> {
  return save((roles) => roles.setup(name, where));
}

export function setModel(selector: string, models: string[], where: SaveOptions): Promise<Outcome> {
  return save(
    (roles) => roles.setModels(selector, splitModels(models), where),
    ifHidden('modelsFrom', where),
  );
}

export function create(name: string, { model, ...role }: NewRole & { model?: string[] }): Promise<Outcome> {
  return save(
    (roles) => roles.create(name, { ...role, models: model && splitModels(model) }),
    ifHidden('definedAt', role),
  );
}

export function bind(selector: string, local: string, where: SaveOptions): Promise<Outcome> {
  return save((roles) => roles.bind(selector, local, where), ifHidden('boundAt', where));
}

export function reset(selector: string, where: SaveOptions): Promise<Outcome> {
  const other = where.project ? 'user' : 'project';
  return save(
    (roles) => roles.reset(selector, where),
    // A local role's own list is no choice that a reset drops.
    ({ boundAt, modelsFrom, definedAt }) =>
      boundAt === other || (modelsFrom === other && definedAt === undefined) ? [leftNote(other)] : [],
  );
}

export function remove(name: string, where: SaveOptions): Promise<Outcome> {
  return save((roles) => roles.remove(name, where));
}

export async function run(selector: string, text: string | undefined, flags: PlanFlags): Promise<Outcome> {
  const planning = await planOptionsOf(text, flags);
  return withFarero(async ({ roles }) =>
    outcomeOf(await drive((options) => roles.run(selector, { ...planning, ...options }))),
  );
}

type Notes = (role: RoleDescription) => Block[];

function ifHidden(level: 'modelsFrom' | 'boundAt' | 'definedAt', { project }: SaveOptions): Notes {
  return (role) => (!project && role[level] === 'project' ? [hiddenNote()] : []);
}

function save(change: (roles: Roles) => Promise<SavedRoles>, notes: Notes = () => []): Promise<Outcome> {
  return withFarero(async ({ roles }) => {
    const saved = await change(roles);
    return { fields: saved, stdout: savedView(saved), stderr: saved.roles.flatMap(notes) };
  });
}

/** Commas separate models in `--model ROLE=A,B`, so people type them here too. */
function splitModels(words: string[]): string[] {
  return words.flatMap((word) => word.split(',')).filter((word) => word.trim() !== '');
}
