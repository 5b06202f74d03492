import { BlockList, isIP } from 'node:net';
import { isLoopback, parseHostRule, type HostRule } from '@farero/base';

/** A host as a URL spells it, and a port. */
export interface Address {
  name: string;
  port: number;
}

/** Which of the addresses that a name resolves to may be used. */
export type Reach = 'public' | 'private' | 'any';

const THIS_MACHINE = blockList(['0.0.0.0/8', '127.0.0.0/8', '169.254.0.0/16', '::/127', 'fe80::/10']);
const PRIVATE = blockList(['10.0.0.0/8', '100.64.0.0/10', '172.16.0.0/12', '192.168.0.0/16', 'fc00::/7']);

/** The hosts that one process may connect to. */
export class AllowedHosts {
  readonly #listed: HostRule[];
  readonly #usual: HostRule[];

  /** `listed` come from the person or their settings. `usual` are farero's own defaults, which are all public. */
  constructor(listed: string[], usual: string[]) {
    this.#listed = listed.flatMap((entry) => parseHostRule(entry) ?? []);
    this.#usual = usual.flatMap((entry) => parseHostRule(entry) ?? []);
  }

  /** The services of this machine among them. */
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

export function isInReach(ip: string, reach: Reach): boolean {
  const family = isIP(ip) === 6 ? 'ipv6' : 'ipv4';
  if (reach === 'any') return true;
  return !THIS_MACHINE.check(ip, family) && (reach === 'private' || !PRIVATE.check(ip, family));
}

/** The entry of `hosts` that would allow the address. */
export function entryFor({ name, port }: Address): string {
  return port === 443 && !isLoopback(name) ? name : `${name}:${port}`;
}

export function matches(rule: HostRule, { name, port }: Address): boolean {
  if (rule.port !== undefined && rule.port !== port) return false;
  return rule.subdomains ? name.endsWith(`.${rule.name}`) : canonical(name) === canonical(rule.name);
}

/** People use these four names for one service. */
export function canonical(name: string): string {
  return ['127.0.0.1', '[::1]', '0.0.0.0'].includes(name) ? 'localhost' : name;
}

function blockList(subnets: string[]): BlockList {
  const list = new BlockList();
  for (const [address = '', bits] of subnets.map((subnet) => subnet.split('/')))
    list.addSubnet(address, Number(bits), isIP(address) === 6 ? 'ipv6' : 'ipv4');
  return list;
}
