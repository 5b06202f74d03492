// What the two settings files say about one role.
import { own } from '@farero/base';
import { formatModelChoice, savedModelsOf, type LocalRole } from '@farero/roles';
import { toSetting, type Setting, type Settings } from '@farero/store';

/** A local role without its models, which are a setting of their own. */
export type RoleDefinition = Omit<LocalRole, 'models' | 'agentFile'>;

export function modelsSetting(settings: Settings, selector: string): Setting<string[]> {
  const { user, project, projectDecides } = savedModelsOf(settings, selector);
  return toSetting(user?.map(formatModelChoice), project?.map(formatModelChoice), projectDecides);
}

export function bindingSetting({ user, project }: Settings, selector: string): Setting<string> {
  return toSetting(own(user.bindings, selector), own(project.bindings, selector));
}

export function definitionSetting({ user, project }: Settings, name: string): Setting<RoleDefinition> {
  const [ofUser, ofProject] = [user, project].map(({ roles }): RoleDefinition | undefined => {
    const role = own(roles, name);
    if (role === undefined) return undefined;
    const { models: _models, agentFile: _agentFile, ...definition } = role;
    return definition;
  });
  return toSetting(ofUser, ofProject);
}
