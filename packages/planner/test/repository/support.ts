import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { emptyFolder } from '../../../../tools/testing/empty-folder.ts';
import { openRepository } from '../../src/repository/places.ts';

export const SOURCES = ['work tree', 'commit'];
export const link = (target) => ({ target });

/** A repository with `files` committed, beside a folder `outside` that holds secrets. */
export function createRepository(files) {
  const root = path.join(emptyFolder(), 'repository');
  const write = (entries) => {
    for (const [name, content] of Object.entries(entries)) {
      const file = path.join(root, name);
      mkdirSync(path.dirname(file), { recursive: true });
      if (content.target) symlinkSync(content.target, file);
      else writeFileSync(file, content, { mode: name.endsWith('.sh') ? 0o755 : 0o644 });
    }
  };
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.invalid', ...args], {
      cwd: root,
      env: { PATH: process.env.PATH },
      encoding: 'utf8',
      stdio: 'pipe',
    }).trim();
  const commit = () => {
    git('add', '.');
    git('commit', '--allow-empty', '-m', 'Files');
    return git('rev-parse', 'HEAD');
  };
  write({ '../outside/key.md': 'SECRET', '../outside/SKILL.md': 'SECRET', 'app/code.js': '', ...files });
  git('init');
  const first = commit();

  const warnings = [];
  const open = (source = 'work tree', { folder = '', ...workspace } = {}) =>
    openRepository(
      { root, path: path.join(root, folder), gitDirs: [], ...workspace },
      {
        commit: source === 'commit' ? first : undefined,
        hidden: [path.join(root, 'home')],
        warn: (text) => warnings.push(text.replace('Agents are not given ', '')),
      },
    );
  return { root, write, git, commit, first, open, warnings };
}
