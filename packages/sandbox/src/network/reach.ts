import { BlockList, isIP } from 'node:net';

/** Which of the addresses that a name resolves to may be used. */
export type Reach = 'public' | 'private' | 'any';

const THIS_MACHINE = blockList(['0.0.0.0/8', '127.0.0.0/8', '169.254.0.0/16', '::/127', 'fe80::/10']);
const PRIVATE = blockList(['10.0.0.0/8', '100.64.0.0/10', '172.16.0.0/12', '192.168.0.0/16', 'fc00::/7']);

export function isInReach(ip: string, reach: Reach): boolean {
  const family = isIP(ip) === 6 ? 'ipv6' : 'ipv4';
  if (reach === 'any') return true;
  return !THIS_MACHINE.check(ip, family) && (reach === 'private' || !PRIVATE.check(ip, family));
}

function blockList(subnets: string[]): BlockList {
  const list = new BlockList();
  for (const [address = '', bits] of subnets.map((subnet) => subnet.split('/')))
    list.addSubnet(address, Number(bits), isIP(address) === 6 ? 'ipv6' : 'ipv4');
  return list;
}
