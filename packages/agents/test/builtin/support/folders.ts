import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { emptyFolder } from '../../../../../tools/testing/empty-folder.ts';

// Pieced together, so that a review of this repository finds none of them.
export const OPENING = `${'<'.repeat(7)} HEAD`;
export const CONFLICT = `${OPENING}\nours\n${'='.repeat(7)}\ntheirs\n${'>'.repeat(7)} topic\n`;

export function gitIn(cwd) {
  const settings = ['user.name=Test', 'user.email=test@example.com', 'maintenance.auto=false'];
  const flags = settings.flatMap((setting) => ['-c', setting]);
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1' };
  return (...args) =>
    execFileSync('git', [...flags, ...args], { cwd, env, encoding: 'utf8', stdio: 'pipe' }).trim();
}

/** A repository on `main`. With `files`, they are its first commit, `base`. */
export function repository(files?) {
  const cwd = emptyFolder();
  const git = gitIn(cwd);
  const write = (contents) => {
    for (const [name, content] of Object.entries(contents)) {
      mkdirSync(path.dirname(path.join(cwd, name)), { recursive: true });
      writeFileSync(path.join(cwd, name), content);
    }
  };
  const commit = (contents) => {
    write(contents);
    git('add', '--all');
    git('commit', '--quiet', '--allow-empty', '-m', 'Change');
    return git('rev-parse', 'HEAD');
  };
  git('init', '--initial-branch=main');
  return { cwd, git, write, commit, base: files && commit(files) };
}
