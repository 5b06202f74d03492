import { own } from '@farero/base';
import type { Findings } from './findings.ts';
import type { Command, Component, Package, PackageRole, Template } from './package.ts';

/**
 * Lists the well-formed components, with what the package and the platform alone rule out.
 * Models, keys and browsers depend on settings, and are judged when a run is planned.
 */
export function listComponents(pkg: Package, findings: Findings): void {
  const list = <T>(
    kind: Component['kind'],
    declared: Record<string, T>,
    obstacle: (item: T) => string | undefined,
  ): void => {
    for (const [name, item] of Object.entries(declared)) findings.list(kind, name, obstacle(item));
  };
  list('skill', pkg.skills, (skill) => requirementObstacle(pkg, skill.requires.commands));
  list('mcpServer', pkg.mcpServers, () => undefined);
  list('command', pkg.commands, commandObstacle);
  list('role', pkg.roles, (role) => roleObstacle(pkg, role));
  list('workflow', pkg.workflows, (template) => templateObstacle(pkg, template));
}

function commandObstacle({ browser, platforms }: Command): string | undefined {
  if (browser) return 'It needs a desktop browser bridge, which this engine does not have.';
  if (platforms.some((platform) => platform === process.platform)) return undefined;
  return `It runs on ${platforms.join(' and ')}, and this is ${process.platform}.`;
}

function requirementObstacle(pkg: Package, commands: readonly string[]): string | undefined {
  return firstObstacle('command', commands, pkg.commands, commandObstacle);
}

function roleObstacle(pkg: Package, { readOnly, requires }: PackageRole): string | undefined {
  const writer = requires.commands.find((name) => own(pkg.commands, name)?.readOnly === false);
  if (readOnly && writer !== undefined)
    return `It is read-only, and needs the command ${writer}, which is not.`;
  return requirementObstacle(pkg, requires.commands);
}

function templateObstacle(pkg: Package, { roles }: Template): string | undefined {
  const [root = '', ...members] = roles;
  if (members.length > 0 && own(pkg.roles, root)?.delegation === false) {
    return `Its root, ${root}, may not delegate, so no task could reach its other roles.`;
  }
  return firstObstacle('role', roles, pkg.roles, (role) => roleObstacle(pkg, role));
}

function firstObstacle<T>(
  kind: string,
  names: readonly string[],
  declared: Record<string, T>,
  obstacle: (item: T) => string | undefined,
): string | undefined {
  for (const name of names) {
    const item = own(declared, name);
    const reason = item && obstacle(item);
    if (reason) return `The ${kind} ${name} is unavailable. ${reason}`;
  }
  return undefined;
}
