import { own } from '@farero/base';
import type { PinnedPackage } from '@farero/plugins';
import { BROWSER } from '@farero/providers';
import { parseSelector, shortName, type ResolvedRole } from '@farero/roles';
import type { UserSettings } from '@farero/store';
import type { PlanServer } from '@farero/workflows';

/** The run's MCP servers, each given to this role or withheld from it, and the browser if the role needs one. */
export function planServers(
  role: ResolvedRole,
  packages: readonly PinnedPackage[],
  { readOnlyServers = [] }: UserSettings,
): PlanServer[] | undefined {
  const servers = packages.flatMap((pinned) =>
    Object.entries(pinned.package.mcpServers).map(([server, { type }]): PlanServer => {
      const name = `${pinned.name}/${server}`;
      if (!role.readOnly || readOnlyServers.includes(name)) return { name, type };
      const withheld = `The role is read-only. To allow it, add ${JSON.stringify(name)} to "readOnlyServers" in your settings.json.`;
      return { name, type, withheld };
    }),
  );
  const owner = packages.find(({ name }) => name === parseSelector(role.selector).package);
  if (own(owner?.package.roles, shortName(role.selector))?.requires.browser)
    servers.push({ name: BROWSER, type: 'stdio' });
  return servers.length > 0 ? servers : undefined;
}
