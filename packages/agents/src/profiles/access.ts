import type { Setup } from './profile.ts';

/** What an agent needs to reach its model. */
export type Access = Pick<Setup, 'env' | 'readable' | 'writable' | 'hosts' | 'usualHosts' | 'renewal'>;

/** A later part's variable wins. */
export function joinAccess(...parts: Access[]): Access {
  const all = (name: 'readable' | 'writable' | 'hosts' | 'usualHosts'): string[] =>
    parts.flatMap((part) => part[name] ?? []);
  return {
    env: Object.fromEntries(parts.flatMap(({ env = {} }) => Object.entries(env))),
    readable: all('readable'),
    writable: all('writable'),
    hosts: all('hosts'),
    usualHosts: all('usualHosts'),
    renewal: parts.find(({ renewal }) => renewal)?.renewal,
  };
}

/** An `env` that removes these variables. */
export function unset(names: string[]): Record<string, undefined> {
  return Object.fromEntries(names.map((name) => [name, undefined]));
}
