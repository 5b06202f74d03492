import { nearest, quote } from '@farero/base';
import { isGitFolder, whyNotPortable } from '../tree/portable-names.ts';
import type { Scope } from './scope.ts';

/** A declared path in its plain form, such as `roles/lead.md`, if it stays below its root. */
export function readPath(declared: string, scope: Scope): string | undefined {
  const names = declared.split('/').filter((name) => name !== '' && name !== '.');
  const fault = whyUnsafe(declared, names);
  if (fault === undefined) return names.join('/');
  scope.error({ code: 'invalid-path', message: fault, fix: 'Write a path such as ./folder/file.' });
  return undefined;
}

/** As `readPath`, for a path that must name a file of the package. */
export function readFilePath(declared: string, scope: Scope): string | undefined {
  const { tree, findings } = scope.reading;
  const file = readPath(declared, scope);
  if (file === undefined || tree.files.has(file)) return file;
  if (findings.isFull) return undefined;
  const meant = nearest(file, tree.files.keys());
  scope.error({
    code: 'missing-file',
    message: `${quote(declared)} is ${tree.folders.has(file) ? 'a folder, not a file' : 'not in the package'}.`,
    fix: meant === undefined ? 'Add the file, or correct the path.' : `Did you mean ./${meant}?`,
  });
  return undefined;
}

function whyUnsafe(declared: string, names: readonly string[]): string | undefined {
  if (/^(\/|[a-z]:)/i.test(declared)) return `${quote(declared)} is absolute.`;
  if (declared.includes('\\')) return `${quote(declared)} has a backslash; paths use / on every platform.`;
  if (names.includes('..')) return `${quote(declared)} goes up through "..".`;
  if (names.some(isGitFolder)) return `${quote(declared)} is inside .git, which is never part of a package.`;
  return names.map(whyNotPortable).find((fault) => fault !== undefined);
}
