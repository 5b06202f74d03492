import path from 'node:path';
import { quote, type JsonDocument, type Rejected } from '@farero/base';
import { exists, placeOf, readText, type Findings, type Tree } from '@farero/manifest';
import type { Read } from '../definition.ts';
import { textsOf, type Fields } from '../fields.ts';
import { parseMarkdown, type Markdown } from '../markdown.ts';

export const HOOKS_DO_NOT_RUN = 'Hooks do not run.';

/** A Claude Code plugin that is being read. */
export interface Plugin {
  tree: Tree;
  findings: Findings;
  document: JsonDocument;
  /** The manifest's keys. */
  fields: Fields;
}

/** The files and folders that a key of the manifest names. One that is not in the plugin is warned of. */
export function declaredPaths({ tree, findings, document }: Plugin, key: string, value: unknown): string[] {
  return textsOf(value).flatMap((declared) => {
    const place = path.posix.join('.', declared).replace(/\/$/, '');
    if (place === '.' || exists(tree, place)) return place;
    findings.warn(placeOf(document, [key]), {
      code: 'missing-file',
      message: `${quote(declared)} is not in the plugin. It is skipped.`,
      fix: "Write a path from the plugin's folder, such as ./agents/reviewer.md.",
    });
    return [];
  });
}

/** Every file that is at or below one of `places`, also those that were left out of the package. */
export function filesIn({ tree }: Plugin, places: ReadonlySet<string>): string[] {
  const isWanted = (file: string): boolean =>
    places.has(file) || (file !== '.' && isWanted(path.posix.dirname(file)));
  return [...tree.files.keys(), ...tree.leftOut.keys()].filter(isWanted);
}

/** The files at the paths that the manifest gives for `key`, or else in the folder of that name. */
export function filesFor(plugin: Plugin, key: 'agents' | 'commands'): string[] {
  const declared = plugin.fields.peek(key);
  return filesIn(plugin, new Set(declared === undefined ? [key] : declaredPaths(plugin, key, declared)));
}

export async function readMarkdown({ tree }: Plugin, file: string): Promise<Read<Markdown>> {
  const read = await readText(tree, file);
  return read.ok ? parseMarkdown(read.text, file) : read;
}

export function nameTaken(file: string, name: string): Rejected {
  const message = `Another file has the name ${quote(name)}.`;
  return {
    ok: false,
    diagnostics: [{ severity: 'error', code: 'duplicate-name', file, message, fix: 'Rename one.' }],
  };
}

/** Records a part of the plugin that farero does not run, for the review. */
export function notRun({ findings }: Plugin, name: string, reason: string): void {
  findings.addComponent('feature', name, reason);
}

/** Records the keys of a file that would run code, or change what an agent may do, in Claude Code. */
export function listUnusedKeys(plugin: Plugin, owner: string, fields: Fields): void {
  for (const key of ['hooks', 'mcpServers', 'permissionMode'].filter((one) => fields.unread.includes(one)))
    notRun(plugin, `${key} of ${owner}`, key === 'hooks' ? HOOKS_DO_NOT_RUN : 'It has no effect here.');
}
