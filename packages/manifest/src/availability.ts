import { own } from '@farero/base';
import type { Findings } from './findings.ts';
import type { Command, Component, Package, PackageRole, Template } from './package.ts';

/** By component name, why it is unavailable. Undefined if it is available. */
type Reasons = Map<string, string | undefined>;

/** Gives each well-formed component its status. Settings play no part: planning checks models, keys and browsers. */
export function listComponents(pkg: Package, findings: Findings): void {
  const list = <T>(
    kind: Component['kind'],
    declared: Record<string, T>,
    obstacle: (item: T) => string | undefined,
  ): Reasons => {
    const obstacles = new Map(Object.entries(declared).map(([name, item]) => [name, obstacle(item)]));
    for (const [name, reason] of obstacles) findings.addComponent(kind, name, reason);
    return obstacles;
  };

  const commands = list('command', pkg.commands, checkCommand);
  list('skill', pkg.skills, ({ requires }) => checkNeeded('command', requires.commands, commands));
  list('mcpServer', pkg.mcpServers, () => undefined);
  const roles = list(
    'role',
    pkg.roles,
    (role) => checkAccess(pkg, role) ?? checkNeeded('command', role.requires.commands, commands),
  );
  list(
    'workflow',
    pkg.workflows,
    (template) => checkRoot(pkg, template) ?? checkNeeded('role', template.roles, roles),
  );
}

function checkCommand({ browser, platforms }: Command): string | undefined {
  if (browser) return 'It needs a desktop browser bridge, which this engine does not have.';
  if (platforms.some((platform) => platform === process.platform)) return undefined;
  return `It runs on ${platforms.join(' and ')}, and this is ${process.platform}.`;
}

function checkAccess(pkg: Package, { readOnly, requires }: PackageRole): string | undefined {
  const writer = requires.commands.find((name) => own(pkg.commands, name)?.readOnly === false);
  if (!readOnly || writer === undefined) return undefined;
  return `It is read-only, and needs the command ${writer}, which is not.`;
}

function checkRoot(pkg: Package, { roles: [root = '', ...members] }: Template): string | undefined {
  if (members.length === 0 || own(pkg.roles, root)?.delegation !== false) return undefined;
  return `Its root, ${root}, may not delegate, so no task could reach its other roles.`;
}

function checkNeeded(kind: string, needed: readonly string[], obstacles: Reasons): string | undefined {
  for (const name of needed) {
    const reason = obstacles.get(name);
    if (reason !== undefined) return `The ${kind} ${name} is unavailable. ${reason}`;
  }
  return undefined;
}
