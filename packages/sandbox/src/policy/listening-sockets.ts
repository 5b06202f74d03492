// A read-only mount does not keep a process from connecting to a socket, whose service acts outside the sandbox.
import { isAbsolute, resolve } from 'node:path';
import { ruleAt, type Rule } from '../confinement/rules.ts';
import { isInAny, realPathsOf, statsOf, textOf } from '../paths.ts';
import { topOf } from '../workspace/workspace.ts';
import type { SandboxPolicy } from './policy.ts';

/** Seven fields, and then the name that the socket was bound to. One in the abstract namespace begins with `@`. */
const NAMED_SOCKET = /^\w+: \w+(?: +\w+){5} ([^@\n].*)$/gm;

/**
 * The sockets of this machine's services that `rules` would show, but for those that the policy lists. Seatbelt needs
 * none of this, since it refuses the connection itself.
 */
export function socketsToHide({ view, readable, writable }: SandboxPolicy, rules: Rule[]): string[] {
  const names = new Set(Array.from(textOf('/proc/net/unix').matchAll(NAMED_SOCKET), ([, name = '']) => name));
  // A development server often names its socket from the folder that it runs in.
  const folders = view ? [view.workspace.path, topOf(view.workspace)] : [];
  const paths = [...names].flatMap((name) =>
    isAbsolute(name) ? name : folders.map((at) => resolve(at, name)),
  );
  const isShown = (path: string): boolean => {
    const rule = ruleAt(rules, path);
    return rule !== undefined && rule.source === undefined;
  };
  const sockets = realPathsOf(paths).filter((path) => isShown(path) && statsOf(path)?.isSocket());
  const listed = sockets.length === 0 ? [] : realPathsOf([...readable, ...writable]);
  return sockets.filter((path) => !isInAny(listed, path));
}
