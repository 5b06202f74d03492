import { quote } from './diagnostic.ts';
import { FareroError } from './error.ts';

/** The entry of `hosts` that opens the whole network. */
export const ANY_HOST = '*';

/** An entry of `hosts`: `HOST`, `*.HOST`, or either with `:PORT`. */
export interface HostRule {
  /** As a URL spells it: in lower case and ASCII, and an IPv6 address in brackets. */
  name: string;
  /** Whether it stands for the names below `name`, and not for `name` itself. */
  subdomains: boolean;
  /** Absent for any port. */
  port?: number;
}

const ENTRY = /^(\*\.)?(\[[\da-f:.]+\]|[\p{L}\p{N}_-]+(?:\.[\p{L}\p{N}_-]+)*)\.?(?::(\d+))?$/iu;
const FORMS = 'Write HOST, *.HOST or HOST:PORT, such as api.example.com or localhost:3000.';

/** Undefined if the entry has none of the forms. */
export function parseHostRule(entry: string): HostRule | undefined {
  const [, star, host, digits] = ENTRY.exec(entry) ?? [];
  if (host === undefined || !URL.canParse(`http://${host}`)) return undefined;
  const port = digits === undefined ? undefined : Number(digits);
  if (port !== undefined && (port < 1 || port > 65_535)) return undefined;
  return { name: new URL(`http://${host}`).hostname, subdomains: star !== undefined, port };
}

/** What is wrong with an entry of `hosts` that a person wrote, if anything. */
export function checkHostEntry(entry: string): { message: string; fix: string } | undefined {
  if (entry === ANY_HOST) return undefined;
  const rule = parseHostRule(entry);
  if (rule === undefined) {
    const url = entry.includes('://') && URL.canParse(entry) ? new URL(entry) : undefined;
    // An address may hold a password, so it is not quoted.
    return url?.host
      ? { message: 'An allowed host cannot be a URL.', fix: `Write only its host: ${url.host}` }
      : { message: `${quote(entry)} is not a host.`, fix: FORMS };
  }
  if (rule.port !== undefined || !isLoopback(rule.name)) return undefined;
  return {
    message: `${quote(entry)} would allow every service on this machine.`,
    fix: `Name the port, as in ${rule.name}:3000.`,
  };
}

/** The entry that allows an `http:` or `https:` address and no other port. Undefined for any other text. */
export function hostOfUrl(address: string): string | undefined {
  if (!/^https?:\/\//i.test(address) || !URL.canParse(address)) return undefined;
  const { hostname, port, protocol } = new URL(address);
  return `${hostname}:${port || (protocol === 'https:' ? 443 : 80)}`;
}

/** Whether a name, as a URL spells it, means this machine. */
export function isLoopback(name: string): boolean {
  return /^(localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/.test(name);
}

/** Refuses an entry that is no host. `flag` is where the person gave them. */
export function checkHosts(entries: string[] = [], flag = '--allow-host'): string[] {
  for (const entry of entries) {
    const problem = checkHostEntry(entry);
    if (problem)
      throw new FareroError('usage', 'invalid-host', `${flag}: ${problem.message}`, { hint: problem.fix });
  }
  return entries;
}
