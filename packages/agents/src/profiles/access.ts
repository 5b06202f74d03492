import type { Setup } from './profile.ts';

/** What an agent needs to reach its model. */
export type Access = Pick<
  Setup,
  'env' | 'programs' | 'readable' | 'writable' | 'hosts' | 'usualHosts' | 'renewal'
>;

/** Merges the parts. If several set a variable, the last wins. */
export function joinAccess(...parts: Access[]): Access {
  const all = (name: Exclude<keyof Access, 'env' | 'renewal'>): string[] =>
    parts.flatMap((part) => part[name] ?? []);
  return {
    env: Object.fromEntries(parts.flatMap(({ env = {} }) => Object.entries(env))),
    programs: all('programs'),
    readable: all('readable'),
    writable: all('writable'),
    hosts: all('hosts'),
    usualHosts: all('usualHosts'),
    renewal: parts.find(({ renewal }) => renewal)?.renewal,
  };
}

export function unset(names: string[]): Record<string, undefined> {
  return Object.fromEntries(names.map((name) => [name, undefined]));
}
