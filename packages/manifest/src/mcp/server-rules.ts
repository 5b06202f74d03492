import { posix } from 'node:path';
import { quote, type JsonPath } from '@farero/base';
import { whyLeftOut, type Tree } from '../tree/tree.ts';
import { expandFolders } from './expand.ts';
import type { RemoteServer, StdioServer } from './mcp.schema.ts';

interface Fault {
  at: JsonPath;
  message: string;
  fix: string;
}

const CWD_BASE = /^(\.\/|\$\{PLUGIN_(ROOT|DATA)\}(\/|$))/;
const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const HEADER_VALUE = /^[\t\x20-\x7e\x80-\xff]*$/;
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\]|\[::ffff:7f[\da-f]{2}:[\da-f]+\])$/;

export function findStdioFault({ command, cwd, env = {} }: StdioServer, tree: Tree): Fault | undefined {
  const bundled = command.startsWith('./');
  // A space may be part of a bundled file's name. Anywhere else it starts an argument.
  if (/\s/.test(command) && !(bundled && tree.files.has(posix.normalize(command))))
    return fault(['command'], `${quote(command)} is more than one word.`, 'Move its arguments to args.');
  if (bundled ? escapes(command, tree) : /[/\\]|^\.\.?$/.test(command)) {
    const message = `${quote(command)} is neither a program's name nor a path inside the package.`;
    return fault(['command'], message, 'Write it like node or ./bin/server, with no placeholder.');
  }
  if (cwd !== undefined && !isContainedCwd(cwd, tree)) {
    const message = `${quote(cwd)} is not a folder inside the package or its data folder.`;
    const fix = 'Start it with ./, ${PLUGIN_ROOT} or ${PLUGIN_DATA}, and stay below that.';
    return fault(['cwd'], message, fix);
  }
  const reserved = ['PLUGIN_ROOT', 'PLUGIN_DATA'].find((name) => Object.hasOwn(env, name));
  if (reserved === undefined) return undefined;
  return fault(['env', reserved], `${reserved} is set by the engine.`, 'Remove it from env.');
}

export function findRemoteFault({ url, headers = {} }: RemoteServer): Fault | undefined {
  return findUrlFault(url) ?? findHeaderFault(headers);
}

// No message repeats the URL, which may hold a password.
function findUrlFault(url: string): Fault | undefined {
  const at = ['url'];
  // The URL parser accepts missing slashes and an empty fragment, so the text is checked too.
  const authority = /^https?:\/\/([^/?#]+)/i.exec(url)?.[1];
  if (authority === undefined || /[\s\\]/.test(url) || !URL.canParse(url))
    return fault(at, 'url is not an absolute HTTP or HTTPS URL.', 'Write it in full, with no placeholder.');
  if (authority.includes('@')) return fault(at, 'url holds a user name or password.', 'Remove it.');
  if (url.includes('#')) return fault(at, 'url has a fragment.', 'Remove the # and what follows.');
  const { protocol, hostname } = new URL(url);
  if (protocol === 'https:' || LOOPBACK.test(hostname)) return undefined;
  return fault(at, `Plain HTTP is only for loopback, and the host is ${quote(hostname)}.`, 'Use https://.');
}

function findHeaderFault(headers: Record<string, string>): Fault | undefined {
  const seen = new Set<string>();
  for (const [name, value] of Object.entries(headers)) {
    const at = ['headers', name];
    if (!HEADER_NAME.test(name) || !HEADER_VALUE.test(value)) {
      const fix = 'Keep spaces and colons out of its name, and its value to one line of plain text.';
      return fault(at, `${quote(name)} is not a valid HTTP header.`, fix);
    }
    const message = `The header ${quote(name)} is set twice, in different case.`;
    if (seen.has(name.toLowerCase())) return fault(at, message, 'Keep one of the two.');
    seen.add(name.toLowerCase());
  }
  return undefined;
}

function fault(at: JsonPath, message: string, fix: string): Fault {
  return { at, message, fix };
}

function isContainedCwd(cwd: string, tree: Tree): boolean {
  if (!CWD_BASE.test(cwd)) return false;
  // A later placeholder brings a slash with it, so `./..${PLUGIN_ROOT}` goes up.
  const below = expandFolders(cwd.replace(CWD_BASE, './'), { root: '/root', data: '/data' });
  return !escapes(below, cwd.startsWith('${PLUGIN_DATA}') ? undefined : tree);
}

function escapes(relative: string, tree: Tree | undefined): boolean {
  const plain = posix.normalize(relative);
  if (relative.includes('\\') || plain.split('/')[0] === '..') return true;
  return tree !== undefined && whyLeftOut(tree, plain) !== undefined;
}
