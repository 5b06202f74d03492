import { isLoopback, parseHostRule, type HostRule } from '@farero/base';
import type { Reach } from './reach.ts';

/** A host as a URL spells it, and a port. */
export interface Address {
  name: string;
  port: number;
}

export class AllowedHosts {
  readonly #listed: HostRule[];
  readonly #usual: HostRule[];

  /** `listed` come from the person or their settings. `usual` are farero's own defaults, which are all public. */
  constructor(listed: string[], usual: string[]) {
    this.#listed = listed.flatMap((entry) => parseHostRule(entry) ?? []);
    this.#usual = usual.flatMap((entry) => parseHostRule(entry) ?? []);
  }

  /** The allowed services on this machine. */
  get loopback(): Address[] {
    return this.#listed.flatMap(({ name, port }) => (isLoopback(name) && port ? { name, port } : []));
  }

  /** Undefined if the address is not allowed. */
  reachOf(address: Address): Reach | undefined {
    const listed = this.#listed.filter((rule) => matches(rule, address));
    if (listed.some(({ subdomains }) => !subdomains)) return 'any';
    // Anyone may own a name under a wildcard, and point it at this machine.
    if (listed.length > 0) return 'private';
    return this.#usual.some((rule) => matches(rule, address)) ? 'public' : undefined;
  }
}

/** The entry of `hosts` that would allow the address. */
export function entryFor({ name, port }: Address): string {
  return port === 443 && !isLoopback(name) ? name : `${name}:${port}`;
}

export function matches(rule: HostRule, { name, port }: Address): boolean {
  if (rule.port !== undefined && rule.port !== port) return false;
  return rule.subdomains ? name.endsWith(`.${rule.name}`) : canonical(name) === canonical(rule.name);
}

/** These four names reach the same service. */
export function canonical(name: string): string {
  return ['127.0.0.1', '[::1]', '0.0.0.0'].includes(name) ? 'localhost' : name;
}
