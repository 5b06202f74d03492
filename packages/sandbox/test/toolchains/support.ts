import { mkdirSync, readdirSync, realpathSync, statSync, symlinkSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { temporaryFolder } from '../support/files.ts';

const PROGRAM = '#!/bin/sh\n';
export const TOKEN = 'dummy-token';

/** A HOME with files and links. A link's target is relative to HOME. */
export function homeWith(files, links = {}) {
  const home = temporaryFolder(files);
  for (const [name, target] of Object.entries<string>(links)) {
    mkdirSync(dirname(join(home, name)), { recursive: true });
    symlinkSync(relative(dirname(join(home, name)), join(home, target)), join(home, name));
  }
  return home;
}

/** The files that mounting `paths` would show, relative to `home`. A link in a folder shows nothing. */
export function filesShown(home, paths) {
  const filesIn = (path) =>
    statSync(path).isFile()
      ? [path]
      : readdirSync(path, { withFileTypes: true })
          .filter((entry) => !entry.isSymbolicLink())
          .flatMap((entry) => filesIn(join(path, entry.name)));
  const files = paths.map((path) => realpathSync(path)).filter((path) => !path.startsWith('/usr/'));
  return [...new Set(files.flatMap(filesIn))].map((file) => relative(home, file)).sort();
}

/** Each name as a program. */
export const programs = (...names) => Object.fromEntries(names.map((name) => [name, PROGRAM]));
export const secrets = (...names) => Object.fromEntries(names.map((name) => [name, TOKEN]));
