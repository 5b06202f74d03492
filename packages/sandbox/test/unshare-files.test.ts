import { linkSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { inspectWorkspace, openScratch, startConfined, UserEnvironment } from '../src/index.ts';
import { addSubmodule, env, repository, temporaryFolder } from './support/files.ts';
import { describeSandboxed } from './support/sandbox.ts';

function withSubmodule() {
  const folder = repository();
  addSubmodule(folder, 'web', repository({ '.gitignore': 'node_modules\n' }));
  return folder;
}

const withCopiedPackage = () => temporaryFolder({ 'node_modules/@a/a/package.json': '{}' });

describeSandboxed('a dependency that is a hard link to a cache', () => {
  test.each([
    [
      'a repository',
      () => repository({ '.gitignore': 'node_modules\n', 'web/a.js': '' }),
      'web/node_modules/a/a.js',
    ],
    ['a package below a copied one', withCopiedPackage, 'node_modules/@a/a/node_modules/b/lib/b.js'],
    ['a submodule', withSubmodule, 'web/node_modules/a/a.js'],
    ['a plain folder', () => temporaryFolder(), '.venv/lib/a.py'],
  ])('is edited by a writer in %s alone', async (_, makeFolder, name) => {
    const [folder, home] = [makeFolder(), temporaryFolder({ cached: '#!original\n' })];
    const [file, cached] = [join(folder, name), join(home, 'cached')];
    mkdirSync(dirname(file), { recursive: true });
    linkSync(cached, file);
    writeFileSync(join(dirname(file), '.farero-copy-of-a-killed-run'), '#!or');

    const policy = {
      user: new UserEnvironment(folder, { ...env, HOME: home }),
      view: { workspace: (await inspectWorkspace(folder, { env })).workspace, access: 'write' },
      ...{ readable: [], writable: [], hidden: [], network: { hosts: [] } },
    };
    const command = { command: 'sh', args: ['-c', `echo edited >> ${name}`], cwd: folder, env };
    const writer = await startConfined(
      policy,
      await openScratch(join(temporaryFolder(), 'scratch')),
      command,
    );
    await writer.exited;
    await writer.stop();

    expect([file, cached].map((path) => readFileSync(path, 'utf8'))).toEqual([
      '#!original\nedited\n',
      '#!original\n',
    ]);
    expect(statSync(file).mode).toBe(statSync(cached).mode);
    expect(readdirSync(dirname(file))).toHaveLength(1);
  });
});
