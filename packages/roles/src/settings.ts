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
  /** Present if `choices` are only a preference: the lists that follow them. A provider's own default comes last. */
  followedBy?: ModelList[];
  /** It is from another client's file, which spells models in its own way. */
  isForeign?: boolean;
}

type Files = Pick<RoleContext, 'user' | 'project'>;

export function bindingOf(context: Files, selector: string): Binding | undefined {
  for (const level of FILES) {
    const to = own(context[level].bindings, selector);
    if (to !== undefined) return { to, level };
  }
  return undefined;
}

/** A project's local role hides the user's of that name whole: the two are never merged. */
export function localRoleOf(context: Files, name: string): LocalRole | undefined {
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

/** The local roles that a run of these roles depends on: its own, those bound to its others, and their rivals. */
export function localNamesUsedBy(context: Files, selectors: readonly string[]): string[] {
  const names = selectors.flatMap((selector) => [selector, bindingOf(context, selector)?.to ?? selector]);
  const rivals = names.flatMap((name) => localRoleOf(context, name)?.requires?.independentFrom ?? []);
  return [...new Set([...names, ...rivals])];
}

/** The list of the first level that has one. Its choices are empty if none has. */
export function modelListOf(
  context: RoleContext,
  selector: string,
  flag?: readonly ModelChoice[],
): ModelList {
  const binding = bindingOf(context, selector);
  const chosen = firstList([{ level: 'flag', choices: flag }, ...savedLists(context, selector, binding)]);
  if (chosen !== undefined) return chosen;

  const role = context.packageRoles.get(selector);
  const file = localRoleOf(context, binding?.to ?? selector)?.agentFile;
  const defaults = firstList(
    FILES.map((level) => ({ level: 'default', choices: context[level].defaultModels })),
  );
  const lists: MaybeList[] = [
    { level: 'agent-file', choices: file?.models, isForeign: true },
    { level: 'package', choices: role?.models, isForeign: role?.modelsArePreferred },
    { level: 'default', choices: defaults?.choices },
  ];
  const [first = { level: 'default', choices: [] }, ...later] = lists.filter(hasChoices);
  // Another client's file was written without knowing which models are on offer here.
  const isPreference = file !== undefined || role?.modelsArePreferred;
  return isPreference ? { ...first, followedBy: later } : first;
}

/** The list that each file has for the role itself, and whether the project's, or its binding, hides the user's. */
export function savedModelsOf(
  context: Files,
  selector: string,
): { user?: readonly ModelChoice[]; project?: readonly ModelChoice[]; projectDecides: boolean } {
  const ownLists = savedLists(context, selector).filter(hasChoices);
  const [project, user] = FILES.map((file) => ownLists.find(({ level }) => level === file)?.choices);
  const first = firstList(savedLists(context, selector, bindingOf(context, selector)));
  return { user, project, projectDecides: first?.level === 'project' };
}

/** Either file can make the rule stricter, and neither can loosen it again. */
export function independenceOf(context: Files): Independence {
  return FILES.some((level) => context[level].independence === 'maker') ? 'maker' : 'model';
}

interface MaybeList extends Omit<ModelList, 'choices'> {
  choices: readonly ModelChoice[] | undefined;
}

function savedLists(context: Files, selector: string, binding?: Binding): MaybeList[] {
  const local = localRoleOf(context, selector);
  const bound = binding && firstList(savedLists(context, binding.to));
  return FILES.flatMap((level) => [
    { level, choices: own(context[level].models, selector) },
    { level, choices: own(context[level].roles, selector) === local ? local?.models : undefined },
    { level, choices: binding?.level === level ? bound?.choices : undefined },
  ]);
}

function firstList(lists: MaybeList[]): ModelList | undefined {
  return lists.find(hasChoices);
}

function hasChoices(list: MaybeList): list is ModelList {
  return list.choices !== undefined && list.choices.length > 0;
}
