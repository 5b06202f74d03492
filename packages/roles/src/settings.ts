import { own } from '@farero/base';
import type { ModelChoice } from '@farero/manifest';
import type { Independence, LocalRole, RoleContext } from './context.ts';
import type { Level } from './resolved-role.ts';

/** The settings files, in order of precedence. */
const FILES = ['project', 'user'] as const;

export interface Binding {
  to: string;
  level: Level;
}

export interface ModelList {
  choices: readonly ModelChoice[];
  level: Level;
}

export function bindingOf(context: RoleContext, selector: string): Binding | undefined {
  for (const level of FILES) {
    const to = own(context[level].bindings, selector);
    if (to !== undefined) return { to, level };
  }
  return undefined;
}

/** A project's local role hides the user's of that name whole: the two are never merged. */
export function localRoleOf(context: RoleContext, name: string): LocalRole | undefined {
  return own(context.project.roles, name) ?? own(context.user.roles, name);
}

export function localRoleLevel(context: RoleContext, name: string): Level | undefined {
  return FILES.find((level) => own(context[level].roles, name) !== undefined);
}

/** The first file that holds this very binding, even if another binding hides it. */
export function bindingLevel(context: RoleContext, selector: string, name: string): Level | undefined {
  return FILES.find((level) => own(context[level].bindings, selector) === name);
}

export function localRoleNames(context: RoleContext): string[] {
  return [...new Set(FILES.flatMap((level) => Object.keys(context[level].roles ?? {})))];
}

/** The list of the first level that has one. Its choices are empty if none has. */
export function modelListOf(
  context: RoleContext,
  selector: string,
  flag?: readonly ModelChoice[],
): ModelList {
  return (
    firstList([
      { level: 'flag', choices: flag },
      ...savedLists(context, selector, bindingOf(context, selector)),
      { level: 'package', choices: context.packageRoles.get(selector)?.models },
      ...FILES.map((file) => ({ level: 'default' as const, choices: context[file].defaultModels })),
    ]) ?? { level: 'default', choices: [] }
  );
}

/** Either file can make the rule stricter, and neither can loosen it again. */
export function independenceOf(context: Pick<RoleContext, 'user' | 'project'>): Independence {
  return FILES.some((level) => context[level].independence === 'maker') ? 'maker' : 'model';
}

interface MaybeList {
  choices: readonly ModelChoice[] | undefined;
  level: Level;
}

function savedLists(context: RoleContext, selector: string, binding?: Binding): MaybeList[] {
  const local = localRoleOf(context, selector);
  const bound = binding && firstList(savedLists(context, binding.to));
  return FILES.flatMap((level) => [
    { level, choices: own(context[level].models, selector) },
    { level, choices: own(context[level].roles, selector) === local ? local?.models : undefined },
    { level, choices: binding?.level === level ? bound?.choices : undefined },
  ]);
}

function firstList(lists: MaybeList[]): ModelList | undefined {
  return lists.find((list): list is ModelList => list.choices !== undefined && list.choices.length > 0);
}
