import { execFileSync } from 'node:child_process';
import { lstatSync, readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { createPrivateClone, inspectWorkspace, markStart, saveWork } from '../../src/index.ts';
import { env, temporaryFolder } from './files.ts';

/** Clones `root`, or the clone `source` of it, and marks the start. */
export async function begin(root, { sandboxed, branch = 'farero/t1', source = undefined }) {
  const { workspace } = await inspectWorkspace(root, { env });
  const options = { sandboxed, scratch: temporaryFolder(), env };
  const clone = await createPrivateClone(source ?? workspace, join(temporaryFolder(), 'the clóne'), options);
  const start = await markStart(clone, options);
  const save = (more = {}) =>
    saveWork(clone, workspace, { ...options, start, branch, message: 'Rest', ...more });
  return { clone, work: clone.root, start, save, options };
}

export function apply(root, { from, to }) {
  const input = execFileSync('git', ['diff', '--binary', from, to], { cwd: root, env });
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
