import { formatModelChoice, isAgentFile, type RoleDescription } from '@farero/roles';
import type { PlanRole } from '@farero/workflows';
import { factsOf, listOf, type Fact, type Value } from '../diff/fact.ts';
import { shownFacts, type Entry, type PlanFact } from './fact.ts';

/** A role of a plan, or one that no run has yet. */
type Role = PlanRole | RoleDescription;

const LEVELS: Record<Role['modelsFrom'], string> = {
  flag: '--model',
  project: 'the project file',
  user: 'your settings',
  'agent-file': 'the agent file',
  package: 'the package',
  default: 'defaultModels',
  provider: "the provider's own default",
};

/** What each enforcement level means for a read-only role, and for one that may write. */
const GUARANTEES: Record<PlanRole['enforcement'], { reader: string; writer: string }> = {
  os: { reader: 'the sandbox prevents writes', writer: 'the sandbox keeps it to the workspace' },
  copy: { reader: 'no sandbox; writes are diverted and detected', writer: 'no sandbox' },
};

export function listRole(role: Role): PlanFact[] {
  return shownFacts(roleEntries(role));
}

export function roleEntries(role: Role): Entry[] {
  const { selector, readOnly, models, skipped, boundTo, boundAt, delegation, concurrent, fanout } = role;
  const servers = ('servers' in role && role.servers) || [];
  const named = (values: Record<string, Value>, section: Fact['section'] = 'roles'): Fact[] =>
    factsOf(section, values, `${selector} `);
  const definedAt = 'definedAt' in role && role.definedAt;
  const independentFrom = listOf(role.independentFrom);
  return [
    {
      label: 'Access',
      value: describeAccess(role),
      suffix:
        'enforcement' in role
          ? ` (${GUARANTEES[role.enforcement][readOnly ? 'reader' : 'writer']})`
          : role.narrowed && ' (the package lets it write, but the role bound to it may not)',
      compared: named({ access: describeAccess(role) }),
    },
    {
      label: 'Models',
      value: describeModels(role),
      suffix: models.length > 0 ? ` (from ${LEVELS[role.modelsFrom]})` : 'none available',
      compared: named({ planned: listOf(models.map(formatModelChoice)) }, 'models'),
    },
    ...skipped.map(({ model, reason }) => ({ label: 'Skipped', value: model, suffix: `: ${reason}` })),
    {
      label: 'Independent of',
      value: independentFrom,
      compared: named({ 'independent of': independentFrom }),
    },
    { label: 'Defined in', value: definedAt && !isAgentFile(selector) ? LEVELS[definedAt] : '' },
    {
      label: 'Bound to',
      value: boundTo,
      suffix: boundTo && boundAt && ` (from ${LEVELS[boundAt]})`,
      compared: named({ 'bound to': boundTo }),
    },
    { label: 'Agent file', value: role.agentFile, compared: named({ 'agent file': role.agentFile }) },
    { label: 'Ignored', value: listOf('ignored' in role ? role.ignored : []) },
    {
      label: 'Delegates',
      value: delegation === undefined ? 'only as the root' : delegation ? 'yes' : '',
      compared: named({ delegation }),
    },
    {
      label: 'Tasks',
      value: fanout ? 'one chain for each model maker' : concurrent ? 'several at a time' : '',
      compared: named({ concurrent, fanout }),
    },
    ...servers.map(({ name, type, withheld }) =>
      withheld === undefined
        ? { label: 'MCP server', value: name, suffix: ` (${type})` }
        : { label: 'Withheld', value: name, suffix: `: ${withheld}` },
    ),
    {
      compared: named({
        servers: listOf(servers.flatMap(({ name, withheld }) => (withheld === undefined ? name : []))),
      }),
    },
  ];
}

export function describeAccess(role: Role): string {
  return (
    (role.readOnly ? 'read-only' : 'may write') + ('enforcement' in role ? `, level ${role.enforcement}` : '')
  );
}

/** The first model is used, and the others are its fallbacks. */
export function describeModels({ models }: Role): string {
  return models.map(formatModelChoice).join(' → ');
}
