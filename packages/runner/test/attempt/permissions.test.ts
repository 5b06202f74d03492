import { mkdirSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { emptyFolder } from '../../../../tools/testing/empty-folder.ts';
import { Permissions } from '../../src/attempt/permissions.ts';

test.each([
  ['os', 'a scratch file', true, ['tmp/repro.js']],
  ['os', 'a file of the workspace', false, ['tmp/repro.js', 'repo/app/a.js']],
  ['os', 'a file elsewhere in the repository', false, ['repo/README.md']],
  ['os', 'a file behind a link to the workspace', false, ['link/a.js']],
  ['os', 'an unnamed file', false, []],
  ['os', 'a scratch file and something unreadable', false, ['tmp/repro.js'], true],
  ['copy', 'a scratch file', false, ['tmp/repro.js']],
])(
  "at level %s, a read-only role's edit of %s is granted: %s",
  async (enforcement, _, granted, files, mayLackPaths?) => {
    const folder = emptyFolder();
    const workspace = { root: path.join(folder, 'repo'), path: path.join(folder, 'repo/app'), gitDirs: [] };
    mkdirSync(workspace.path, { recursive: true });
    symlinkSync(workspace.path, path.join(folder, 'link'));
    const permissions = new Permissions({ run: { plan: {} } }, {}, { enforcement, readOnly: true });
    const paths = files.map((file) => path.join(folder, file));
    expect(
      await permissions.decide({ title: 'Write', kind: 'edit', paths, mayLackPaths }, 'a', workspace),
    ).toBe(granted);
  },
);
