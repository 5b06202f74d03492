import { expect, test } from 'vitest';
import { editTrees } from '../src/save/edit-trees.ts';
import { toRaw } from '../src/raw-paths.ts';
import { env, git, repository } from './support/files.ts';

const ODD = 'dir/"an ódd"\n\\name';

test('edits each tree by itself, and writes no ref', async () => {
  const root = repository({ file: '1', 'dir/a': '1', 'dir/deep/b': '1', [ODD]: '1' });
  const [tree, entry] = [git(root, 'rev-parse', 'HEAD:'), `100755 ${git(root, 'rev-parse', 'HEAD:file')}`];
  const cases: [Record<string, string>, string[]][] = [
    [{}, [ODD, 'dir/a', 'dir/deep/b', 'file']],
    [{ [toRaw(ODD)]: '', 'dir/deep/b': '', absent: '' }, ['dir/a', 'file']],
    [{ 'file/in': entry, file: '', dir: entry }, ['dir', 'file/in']],
    // There is no file of either name, so there is nothing to remove.
    [{ dir: '', 'file/in': '', FILE: entry }, ['FILE', ODD, 'dir/a', 'dir/deep/b', 'file']],
    [{ file: '', 'dir/a': '', 'dir/deep/b': '', [toRaw(ODD)]: '' }, []],
  ];
  git(root, 'config', 'core.ignoreCase', 'true');
  const edits = cases.map(([entries]) => ({ tree, entries: new Map(Object.entries(entries)) }));

  const trees = await editTrees({ cwd: root, env }, edits);

  const namesIn = (id) => git(root, 'ls-tree', '-rz', '--name-only', id).split('\0').slice(0, -1);
  expect(trees.map(namesIn)).toEqual(cases.map(([, names]) => names));
  expect([trees[0], git(root, 'ls-tree', trees[2], 'dir')]).toEqual([
    tree,
    `${entry.replace(' ', ' blob ')}\tdir`,
  ]);
  expect(git(root, 'for-each-ref', '--format=%(refname)')).toBe('refs/heads/main');
});
