import type { RoleDescription } from '@farero/roles';
import { formatModelChoice, type Plan } from '@farero/sdk';
import { dim, type Text } from '../output/blocks.ts';

type PlanRole = Plan['roles'][number];
type Role = PlanRole | RoleDescription;

const LEVELS: Record<Role['modelsFrom'], string> = {
  flag: '--model',
  project: 'the project file',
  user: 'your settings',
  package: 'the package',
  default: 'defaultModels',
};

/** What each level means for a read-only role, and for one that may write. */
const PROMISES: Record<PlanRole['enforcement'], { reader: string; writer: string }> = {
  os: { reader: 'the sandbox prevents writes', writer: 'the sandbox keeps it to the workspace' },
  copy: { reader: 'no sandbox; writes are diverted and detected', writer: 'no sandbox' },
};

export function roleFacts(role: Role): [string, Text | undefined][] {
  const { readOnly, models, skipped, boundTo, boundAt } = role;
  const promise =
    'enforcement' in role ? PROMISES[role.enforcement][readOnly ? 'reader' : 'writer'] : undefined;
  return [
    ['Access', [accessOf(role), dim(promise === undefined ? '' : ` (${promise})`)]],
    ['Models', [chainOf(models), dim(models.length > 0 ? ` (from ${LEVELS[role.modelsFrom]})` : '')]],
    ...skipped.map(({ model, reason }): [string, Text] => ['Skipped', [model, dim(`: ${reason}`)]]),
    ['Independent of', role.independentFrom.join(', ')],
    ['Defined in', 'definedAt' in role ? role.definedAt && LEVELS[role.definedAt] : undefined],
    ['Bound to', boundTo && [boundTo, dim(boundAt ? ` (from ${LEVELS[boundAt]})` : '')]],
    ['Delegates', role.delegation === undefined ? 'only as the root' : role.delegation ? 'yes' : undefined],
    [
      'Tasks',
      role.fanout ? 'one chain for each model maker' : role.concurrent ? 'several at a time' : undefined,
    ],
  ];
}

export function accessOf(role: Role): string {
  return (
    (role.readOnly ? 'read-only' : 'may write') + ('enforcement' in role ? `, level ${role.enforcement}` : '')
  );
}

/** The first model is used, and the others are its fallbacks. */
export function chainOf(models: Role['models']): Text {
  return models.length === 0 ? dim('none available') : models.map(formatModelChoice).join(' → ');
}
