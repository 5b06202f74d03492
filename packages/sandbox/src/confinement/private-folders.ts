// An earlier confined process may have written to a private folder, and this code runs outside the sandbox. So whatever
// is in the way is replaced, and no link is followed.
import { mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { statsOf, type Link } from '../paths.ts';
import { ruleAt, type Rule } from './rules.ts';

/** The engine makes them, since bubblewrap would follow a link that was planted there. */
export function prepareMountPoints(rules: Rule[]): void {
  for (const { path, source = path } of rules) {
    const place = preparePath(rules, path);
    if (place === undefined) continue;
    if (statsOf(source)?.isDirectory()) makeRealFolder(place);
    else writeFileSync(clearPath(place), '', { flag: 'wx' });
  }
}

/** Makes those of the links that lie in private folders, and returns the others. */
export function placeLinks(rules: Rule[], links: Link[]): Link[] {
  return links.filter(({ path, target }) => {
    const place = preparePath(rules, path);
    if (place !== undefined) symlinkSync(target, clearPath(place));
    return place === undefined;
  });
}

/** Writes those of the files that lie in private folders. */
export function placeFiles(rules: Rule[], files: Record<string, string>): void {
  for (const [path, text] of Object.entries(files)) {
    const place = preparePath(rules, path);
    if (place !== undefined) writeFileSync(clearPath(place), text, { flag: 'wx', mode: 0o600 });
  }
}

/** The host's path for `path`, whose folders it creates. Undefined if `path` lies in no private folder. */
function preparePath(rules: Rule[], path: string): string | undefined {
  const rule = ruleAt(rules, dirname(path));
  if (rule?.access !== 'private' || rule.source === undefined) return undefined;
  let place = rule.source;
  for (const step of relative(rule.path, path).split('/')) place = join(makeRealFolder(place), step);
  return place;
}

function makeRealFolder(path: string): string {
  if (!statsOf(path)?.isDirectory()) mkdirSync(clearPath(path), { mode: 0o700 });
  return path;
}

function clearPath(path: string): string {
  if (statsOf(path)) rmSync(path, { recursive: true, force: true });
  return path;
}
