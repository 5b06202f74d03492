import { spawnSync } from 'node:child_process';
import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';

/** The file at a path that has one character for each byte, since a name need not be UTF-8. */
export function rawPath(top: string, path: string): Buffer {
  return Buffer.concat([Buffer.from(`${top}/`), Buffer.from(path, 'latin1')]);
}

/** The mode and bytes of each file, link and folder. Of the top's `.git`, only HEAD, its commit and the index. */
export function treeState(top: string): Record<string, string> {
  const state = new Map<string, string>();
  const visit = (path: string): void => {
    const file = rawPath(top, path);
    const stats = lstatSync(file, { throwIfNoEntry: false });
    if (stats === undefined) return;
    if (stats.isSymbolicLink()) state.set(path, `-> ${readlinkSync(file, 'latin1')}`);
    else state.set(path, `${stats.mode.toString(8)} ${stats.isFile() ? readFileSync(file, 'latin1') : ''}`);
    if (stats.isDirectory()) for (const name of readdirSync(file, 'latin1')) visit(`${path}/${name}`);
  };
  for (const name of readdirSync(top, 'latin1'))
    (name === '.git' ? ['.git/HEAD', '.git/index'] : [name]).forEach(visit);
  const head = spawnSync('git', ['--git-dir=.git', 'rev-parse', '--verify', 'HEAD'], {
    cwd: top,
    encoding: 'utf8',
  });
  return { ...Object.fromEntries(state), 'the commit of HEAD': head.stdout };
}
