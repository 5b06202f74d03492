import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { emptyFolder } from '../../../../tools/testing/empty-folder.ts';
import { runProcess } from '../../src/index.ts';

/** No HOME, so git reads no user's settings. */
export const env = { PATH: process.env.PATH };

export const temporaryFolder = (files = {}, parent?) => write(emptyFolder(parent), files);

/** Writes files by relative path. One that starts with `#!` is made executable. */
export function write(folder, files) {
  mkdirSync(folder, { recursive: true });
  for (const [name, content] of Object.entries<string>(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content, { mode: content.startsWith('#!') ? 0o755 : 0o644 });
  }
  return folder;
}

const GIT_SETTINGS = [
  'user.name=Test',
  'user.email=test@example.com',
  'protocol.file.allow=always',
  'maintenance.auto=false',
];

/** Git as a person would run it: on the host, with hooks and filters on. */
export function git(cwd, ...args) {
  const settings = GIT_SETTINGS.flatMap((setting) => ['-c', setting]);
  return execFileSync('git', [...settings, ...args], { cwd, env, encoding: 'utf8', stdio: 'pipe' }).trimEnd();
}

function commitAll(folder, files) {
  git(write(folder, files), 'add', '--all');
  git(folder, 'commit', '--message', 'Change');
}

/** Gives the commit's id. */
export function commit(folder, files) {
  commitAll(folder, files);
  return git(folder, 'rev-parse', 'HEAD');
}

export function repository(files: object = { 'a.txt': 'one\n' }, folder = temporaryFolder()) {
  git(write(folder, {}), 'init', '--initial-branch=main');
  commitAll(folder, files);
  return folder;
}

export function addSubmodule(folder, path, source = repository()) {
  git(folder, 'submodule', 'add', source, path);
  git(folder, 'commit', '--message', 'Add a submodule');
  return join(folder, path);
}

/** A program that leaves a mark when it is run, and passes its input through as a filter would. */
export function tripwire() {
  // With no space, since git reads a setting that names it as a shell command.
  const folder = emptyFolder(undefined, 'farero-tripwire-');
  const mark = join(folder, 'mark');
  write(folder, { program: `#!/bin/sh\necho ran > '${mark}'\n[ $# -gt 0 ] || cat\n` });
  return { program: join(folder, 'program'), mark };
}

export function shell(script, cwd, confinement?) {
  return runProcess({ command: 'sh', args: ['-c', script], cwd, env, confinement });
}

export function confine(entries = {}) {
  return { writable: [], readable: [], hidden: [], ...entries };
}
