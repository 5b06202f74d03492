import { execFileSync } from 'node:child_process';
import { lstatSync, readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { createPrivateClone, inspectWorkspace, markStart, saveWork } from '../../src/index.ts';
import { commit, env, git, repository, temporaryFolder } from './files.ts';

/** Clones `root`, or the clone that an earlier call gave as `source`, and marks the start. */
export async function begin(root, { sandboxed, branch = 'farero/t1', source, setUp, ...more }) {
  const { workspace } = await inspectWorkspace(root, { env });
  const options = { repository: workspace, sandboxed, scratch: temporaryFolder(), env, ...more };
  const clone = await createPrivateClone(
    source?.clone ?? workspace,
    join(temporaryFolder(), 'the clóne'),
    options,
  );
  setUp?.(clone.root);
  const mark = await markStart(clone, { ...options, source: source?.mark });
  const all = { ...options, start: mark, branch, message: 'Rest' };
  const save = (others = {}) => saveWork(clone, { ...all, ...others });
  return { clone, work: clone.root, mark, start: mark.commit, save, options: all };
}

/** Every object of a repository, whether or not a ref reaches it. */
export function objectsOf(root) {
  const args = ['cat-file', '--batch-all-objects', '--batch'];
  return execFileSync('git', args, { cwd: root, env, encoding: 'latin1' });
}

export function apply(root, { from, to }) {
  const input = execFileSync('git', ['diff-tree', '-p', '--binary', from, to], { cwd: root, env });
  execFileSync('git', ['apply'], { cwd: root, env, input, stdio: 'pipe' });
}

/** The content of each file, by relative path, without those that match `skip`. */
export function filesOf(folder, skip = /(^|\/)\.git(\/|$)/) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true })
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((file) => !skip.test(relative(folder, file)) && lstatSync(file).isFile());
  return Object.fromEntries(files.map((file) => [relative(folder, file), readFileSync(file, 'latin1')]));
}

export const everythingIn = (folder) => filesOf(folder, /^$/);

/** A repository that keeps `*.bin` in Git LFS, and encrypts `*.key` with git-crypt. */
export function filteredRepository(files) {
  const root = repository();
  git(root, 'lfs', 'install', '--local');
  execFileSync('git-crypt', ['init'], { cwd: root, env, stdio: 'pipe' });
  const attributes = '*.bin filter=lfs diff=lfs merge=lfs -text\n*.key filter=git-crypt diff=git-crypt\n';
  commit(root, { '.gitattributes': attributes, ...files });
  return root;
}
