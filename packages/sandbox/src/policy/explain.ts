import { dirname, join, relative, resolve } from 'node:path';
import { isWithin, shellWord } from '@farero/base';
import type { Confinement } from '../confinement/confinement.ts';
import { ruleAt, rulesFor, type Rule } from '../confinement/rules.ts';
import { systemFolders } from '../confinement/system-folders.ts';
import { ancestorsOf, futurePathOf, isInAny, realPathsOf, statsOf } from '../paths.ts';
import { topOf } from '../workspace/workspace.ts';
import type { WorkspaceView } from './policy.ts';

const NOT_FOUND = /ENOENT|no such file|cannot find|not found|not visible|can't cd|cannot open/i;
const NOT_WRITABLE = /EROFS|read-only file system/i;
/** In quotes a path may have spaces. */
const PATH =
  /(?<=['"‘`])\/[^'"’`\n]+(?=['"’`])|(?<![\w./:])\/[^\s'"’`:,;()]+|(?<=file:\/\/)\/[^\s'"`:,;()]+/g;
const LOCAL_PORT =
  /(?:ECONNREFUSED|connect to|dial tcp) (?:127\.0\.0\.1|localhost|\[?::1\]?)(?::| port )(\d{1,5})\b/;
const NO_NAME_SERVER = /EAI_AGAIN|ENOTFOUND|ENETUNREACH|could not resolve host|failure in name resolution/i;

export interface FailureContext {
  view?: WorkspaceView;
  /** The flag by which the person's command allows a host. */
  flag?: string;
}

/** Why the sandbox may have caused a failure that printed `output`, and what lifts it. Empty if nothing suggests so. */
export function explainFailure(
  confinement: Confinement | undefined,
  output: string,
  { view, flag = '--allow-host' }: FailureContext = {},
): string {
  if (confinement === undefined) return '';
  const lines = output.split('\n');
  return [
    ...explainNetwork(confinement, output, flag),
    ...explainFiles(confinement, lines),
    ...explainIgnored(view, lines),
  ].join('\n');
}

/** Names a file that the checkout has and its frozen copy lacks. */
function explainIgnored(view: WorkspaceView | undefined, lines: string[]): string[] {
  if (view?.frozen === undefined) return [];
  const { workspace, frozen } = view;
  const top = topOf(workspace);
  const missing = lines
    .filter((line) => NOT_FOUND.test(line))
    .flatMap((line) => line.split(/[\s'"‘’`:,;()]+/))
    .map((word) => resolve(workspace.path, word.replaceAll('\0', '')))
    .filter((path) => isWithin(top, path) && statsOf(path)?.isFile())
    .map((path) => relative(top, path))
    .filter(
      (name) =>
        !name.split('/').includes('.git') &&
        !frozen.attached.some(({ path }) => isWithin(`/${path}`, `/${name}`)),
    )
    .find((name) => !statsOf(join(topOf(frozen.copy), name)));
  if (missing === undefined) return [];
  return [
    `${missing} is not in this run's copy of the workspace. If git ignores it, list it in .worktreeinclude.`,
  ];
}

function howToAllow(hosts: string[], flag: string): string {
  const flags = hosts.map((host) => `${flag} ${shellWord(host)}`).join(' ');
  return `${flags}, or add ${hosts.map((host) => `"${host}"`).join(', ')} to "hosts" in your settings.json`;
}

function explainNetwork({ network }: Confinement, output: string, flag: string): string[] {
  if (network === undefined || network === 'open') return [];
  const port = Number(LOCAL_PORT.exec(output)?.[1]);
  const isAllowed = network.addresses.some((address) => address.port === port);
  const refused = [...network.refused];
  return [
    refused.length > 0 &&
      `The sandbox refused ${refused.join(', ')}. To allow that, pass ${howToAllow(refused, flag)}.`,
    port > 0 &&
      !isAllowed &&
      `The sandbox has a loopback of its own. If port ${port} is a service of yours, pass ${howToAllow([`localhost:${port}`], flag)}.`,
    NO_NAME_SERVER.test(output) &&
      `The only way out of the sandbox is the proxy in HTTPS_PROXY. For a program that ignores it, pass ${howToAllow(['*'], flag)}.`,
  ].filter((line) => line !== false);
}

function explainFiles(confinement: Confinement, lines: string[]): string[] {
  // A line may begin with the path of the program that complains.
  const pathsWith = (pattern: RegExp): string[] =>
    lines.filter((line) => pattern.test(line)).flatMap((line) => line.match(PATH)?.at(-1) ?? []);
  const [missing, unwritable] = [pathsWith(NOT_FOUND), pathsWith(NOT_WRITABLE)];
  if (missing.length + unwritable.length === 0) return [];

  const rules = rulesFor(confinement);
  const engineFolders = confinement.hidden.map(futurePathOf);
  const isGrantable = (path: string): boolean =>
    !/^\/(dev|proc)\//.test(path) && !isInAny(engineFolders, path);
  const absent = realPathsOf(missing)
    .filter(isGrantable)
    .find((path) => {
      const rule = ruleAt(rules, path);
      return (
        (rule === undefined || rule.access === 'private') &&
        !rules.some((other) => isWithin(path, other.path))
      );
    });
  const locked = unwritable
    .map(futurePathOf)
    .filter(isGrantable)
    .filter((path) => !isInAny(systemFolders(), path))
    .find((path) => !path.includes('/.git/') && ruleAt(rules, path)?.source === undefined);
  return [
    absent &&
      `${absent} is not in the sandbox. To show it, add "${absent}" to "readable" in your settings.json.`,
    locked && explainReadOnly(rules, locked),
  ].filter((line) => line !== undefined);
}

function explainReadOnly(rules: Rule[], path: string): string {
  const isProtected = rules.some(
    (rule) => rule.access === 'writable' && !rule.source && isWithin(rule.path, path),
  );
  return isProtected
    ? `${path} is read-only, since git or farero runs it, or it is too large to keep. A run with --worktree can change its own copy.`
    : `${path} is read-only in the sandbox. To let writers change it, add "${folderOf(path)}" to "writable" in your settings.json.`;
}

/** The folder to list so that `path` can be written: itself if it is one or a parent is missing, else its parent. */
function folderOf(path: string): string {
  if (statsOf(path)?.isDirectory()) return path;
  const missing = ancestorsOf(path).filter((folder) => !statsOf(folder));
  return missing.at(-1) ?? dirname(path);
}
