import { BlockList, isIP } from 'node:net';
import { isLoopback, parseHostRule } from '@farero/base';
import type { Environment } from '../process/environment.ts';
import { matches, type Address } from './allowed-hosts.ts';

/** The person's own proxy for an address, by the usual variables. Undefined if the connection is direct. */
export function upstreamProxyFor(address: Address, isTls: boolean, env: Environment): string | undefined {
  const read = (name: string): string | undefined => env[name] || env[name.toUpperCase()] || undefined;
  const proxy = read(isTls ? 'https_proxy' : 'http_proxy') ?? read('all_proxy');
  const exceptions = (read('no_proxy') ?? '').split(/[,\s]+/);
  if (
    proxy === undefined ||
    isLoopback(address.name) ||
    exceptions.some((entry) => matchesNoProxy(entry, address))
  )
    return undefined;
  return proxy.includes('://') ? proxy : `http://${proxy}`;
}

/** As in curl, a name also stands for the names below it, and an address may have a prefix length. */
function matchesNoProxy(entry: string, address: Address): boolean {
  const [subnet = '', bits = ''] = entry.split('/');
  if (isIP(subnet) === 4 && /^([12]?\d|3[012])$/.test(bits)) {
    const list = new BlockList();
    list.addSubnet(subnet, Number(bits));
    return list.check(address.name);
  }
  const rule = parseHostRule(entry.replace(/^\*?\./, ''));
  if (rule === undefined) return entry === '*';
  return matches(rule, address) || matches({ ...rule, subdomains: true }, address);
}
