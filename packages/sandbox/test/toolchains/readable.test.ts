import { symlinkSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { emptyFolder } from '../../../../tools/testing/empty-folder.ts';
import { findToolchains } from '../../src/toolchains/find-toolchains.ts';
import { write } from '../support/files.ts';
import { filesShown, homeWith, programs, secrets } from './support.ts';

async function readableIn(home, path, variables = {}) {
  const inHome = Object.entries<string>(variables).map(([name, value]) => [name, join(home, value)]);
  const PATH = [...path.map((folder) => join(home, folder)), '/usr/bin', 'relative', ''].join(':');
  return (await findToolchains({ HOME: home, PATH, ...Object.fromEntries(inHome) })).readable;
}

const NODE = '.nvm/versions/node/v24';
const UV_PYTHON = '.local/share/uv/python/cpython-3.13';

test.each([
  {
    name: 'rustup',
    path: ['.cargo/bin'],
    shown: [
      '.cargo/bin/rustup',
      '.rustup/settings.toml',
      '.rustup/toolchains/stable/bin/cargo',
      'stage/bin/rustc',
      'stage/lib/std',
    ],
    hidden: ['.cargo/credentials.toml', '.cargo/config.toml', 'stage/notes'],
    links: { '.cargo/bin/cargo': '.cargo/bin/rustup', '.rustup/toolchains/own': 'stage' },
  },
  {
    name: 'rustup in folders that variables name',
    path: ['rust/cargo/bin'],
    variables: { CARGO_HOME: 'rust/cargo', RUSTUP_HOME: 'rust/up' },
    shown: ['rust/cargo/bin/cargo', 'rust/up/toolchains/stable/bin/cargo'],
    hidden: ['rust/cargo/credentials.toml'],
  },
  {
    name: 'pyenv, which is a clone',
    path: ['.pyenv/shims'],
    shown: [
      '.pyenv/shims/python',
      '.pyenv/libexec/pyenv',
      '.pyenv/pyenv.d/exec/a',
      '.pyenv/version',
      '.pyenv/versions/3.13/bin/python',
      '.python-version',
    ],
    hidden: ['.pyenv/.git/config', '.pyenv/vars', '.pyenv/versions/3.13/pip.conf'],
  },
  {
    name: 'nvm',
    path: [`${NODE}/bin`],
    shown: [
      `${NODE}/bin/node`,
      `${NODE}/lib/node_modules/npm/cli.js`,
      `${NODE}/include/node.h`,
      '.nvm/nvm.sh',
      '.nvm/versions/node/v20/bin/node',
    ],
    hidden: ['.nvm/.git/config', '.nvm/package.json', `${NODE}/etc/npmrc`],
    links: { [`${NODE}/bin/npm`]: `${NODE}/lib/node_modules/npm/cli.js` },
  },
  {
    name: 'fnm',
    path: ['.local/state/fnm_multishells/1/bin'],
    shown: ['.local/share/fnm/node-versions/v24/installation/bin/node'],
    hidden: ['.local/share/fnm/node-versions/v24/installation/etc/npmrc', '.local/share/keyrings/login'],
    links: { '.local/state/fnm_multishells/1': '.local/share/fnm/node-versions/v24/installation' },
  },
  {
    name: 'volta, asdf, mise and sdkman',
    path: ['.volta/bin', '.asdf/shims', '.local/share/mise/shims'],
    shown: [
      ...['.volta/bin/node', '.volta/tools/image/node/24/bin/node', '.tool-versions', '.asdf/shims/ruby'],
      ...['.asdf/installs/ruby/3/bin/ruby', '.asdf/plugins/ruby/bin/exec-env', '.local/bin/mise'],
      ...['.local/share/mise/installs/go/1/bin/go', '.sdkman/candidates/maven/3/bin/mvn'],
    ],
    hidden: ['.volta/log/error', '.config/mise/config.toml', '.sdkman/candidates/maven/3/conf/settings.xml'],
    links: { '.local/share/mise/shims/go': '.local/bin/mise' },
  },
  {
    name: "uv's Pythons and tools",
    path: ['.local/bin'],
    shown: [
      ...[`${UV_PYTHON}/bin/python`, `${UV_PYTHON}/lib/os.py`, '.local/lib/python3/site.py'],
      ...['bin/ruff', 'lib/ruff.py', 'pyvenv.cfg'].map((name) => `.local/share/uv/tools/ruff/${name}`),
    ],
    hidden: [
      '.local/share/uv/tools/ruff/uv-receipt.toml',
      '.local/share/uv/credentials/a',
      '.local/state/history',
    ],
    links: { '.local/bin/ruff': '.local/share/uv/tools/ruff/bin/ruff' },
  },
  {
    name: 'pipx, on a Python that is not on PATH',
    path: ['.local/bin'],
    shown: [
      '.local/pipx/venvs/a/bin/a',
      '.local/pipx/venvs/a/pyvenv.cfg',
      '.local/pipx/shared/lib/pip.py',
      'python/bin/python',
      'python/lib/os.py',
    ],
    hidden: ['.local/pipx/venvs/a/pipx_metadata.json', 'python/pip.conf'],
    links: {
      '.local/bin/a': '.local/pipx/venvs/a/bin/a',
      '.local/pipx/venvs/a/bin/python': 'python/bin/python',
    },
  },
  {
    name: "pnpm's home, around its store, and bun",
    path: ['.local/share/pnpm', '.bun/bin'],
    shown: [
      '.local/share/pnpm/pnpm',
      '.local/share/pnpm/global/5/a.js',
      '.bun/bin/bun',
      '.bun/install/global/node_modules/a/a.js',
      '.bun/install/global/node_modules/b/b.js',
    ],
    hidden: ['.local/share/pnpm/store/v10/a', '.bun/install/global/.npmrc'],
    links: { '.bun/bin/a': '.bun/install/global/node_modules/a/a.js' },
  },
  {
    name: 'conda',
    path: ['conda/bin'],
    shown: [
      'conda/bin/python',
      'conda/ssl/cacert.pem',
      'conda/x86_64-conda-linux-gnu/sysroot/a',
      'conda/go/bin/go',
      'conda/go/pkg/tool/link',
      'conda/go/src/runtime/a.go',
    ],
    hidden: ['conda/.condarc', 'conda/conda-meta/history', 'conda/etc/npmrc', 'conda/envs/other/bin/a'],
    links: { 'conda/bin/go': 'conda/go/bin/go' },
  },
  {
    name: 'Homebrew, which is a clone',
    path: ['brew/bin'],
    shown: [
      'brew/bin/brew',
      'brew/Cellar/jq/1/bin/jq',
      'brew/Cellar/onig/1/lib/a.so',
      'brew/lib/ld.so',
      'brew/etc/ca-certificates/cert.pem',
    ],
    hidden: ['brew/.git/config', 'brew/etc/npmrc', 'brew/var/postgres/a'],
    links: { 'brew/bin/jq': 'brew/Cellar/jq/1/bin/jq' },
  },
  {
    name: 'a JDK that is not on PATH, and a GOPATH',
    path: ['go/bin'],
    variables: { JAVA_HOME: 'jdk' },
    shown: ['jdk/bin/java', 'jdk/conf/security', 'jdk/release', 'go/bin/gopls'],
    hidden: ['go/src/private/main.go', 'go/pkg/mod/a'],
  },
  {
    name: 'repositories that are on PATH or are linked to',
    path: ['code/a/bin', 'code/b', 'bin'],
    shown: ['code/a/bin/a', 'code/b/b', 'code/c/bin/c', 'code/d/cli.js', 'code/d/package.json'],
    hidden: [
      ...['a', 'b', 'c', 'd'].flatMap((name) => [`code/${name}/.git/config`, `code/${name}/lib/source.js`]),
      ...[
        'code/a/pkg/tool/a.go',
        'code/a/versions/1.py',
        'code/a/shims/a.js',
        'code/b/.env',
        'code/c/bin/other',
      ],
    ],
    links: { 'bin/c': 'code/c/bin/c', 'bin/d': 'code/d/cli.js' },
  },
  {
    name: 'HOME and other shared folders on PATH',
    path: ['', 'bin', '.config', '.local/share', 'code'],
    shown: ['run', 'bin/a', 'code/sync'],
    hidden: [
      '.netrc',
      'lib/a',
      'share/a',
      '.config/gh/hosts.yml',
      '.local/share/a/b',
      'code/a/.git/config',
      'code/a/b',
    ],
  },
  {
    name: 'links that lead to no program',
    path: ['a/bin', 'b/bin'],
    shown: ['a/bin/a'],
    hidden: ['.ssh/id'],
    links: {
      'a/bin/key': '.ssh/id',
      'a/bin/keys': '.ssh',
      'a/lib': '.ssh',
      'b/bin': '.ssh',
      'a/bin/loop': 'a/bin/loop',
      'a/bin/gone': 'gone',
    },
  },
])(
  'shows what is needed of $name, and nothing beside it',
  async ({ path, variables, shown, hidden, links }) => {
    const home = homeWith({ ...programs(...shown), ...secrets(...hidden) }, links);
    expect(filesShown(home, await readableIn(home, path, variables))).toEqual(shown.toSorted());
  },
);

test("follows a script's interpreter, and a virtual environment to its Python", async () => {
  // A `#!` line cannot hold the space in the usual name.
  const home = emptyFolder(undefined, 'farero-home-');
  write(home, programs('venv/bin/python', 'venv/lib/a.py', 'python/bin/python3', 'python/lib/os.py'));
  write(home, { 'bin/a': `#!${home}/venv/bin/python\n` });
  writeFileSync(join(home, 'venv/pyvenv.cfg'), `home = ${home}/python/bin\r\n`);
  expect(filesShown(home, await readableIn(home, ['bin']))).toEqual([
    ...['bin/a', 'python/bin/python3', 'python/lib/os.py'],
    ...['venv/bin/python', 'venv/lib/a.py', 'venv/pyvenv.cfg'],
  ]);
});

test('lists a link only if it leads somewhere new, or through a link that would be missing', async () => {
  const home = homeWith(programs('tool/bin/a', 'tool/bin/b', 'tool/lib/c'), {
    'bin/a': 'tool/bin/a',
    'bin/b': 'current/bin/b',
    current: 'tool',
    'tool/bin/c': 'tool/lib/c',
  });
  const readable = await readableIn(home, ['bin', 'bin', 'tool/bin', 'missing']);
  expect(readable.map((path) => relative(home, path)).sort()).toEqual([
    'bin',
    'bin/b',
    'tool/bin',
    'tool/lib',
  ]);
});

test('lists a profile that links into the system by its name, as Nix has', async () => {
  const home = homeWith({});
  symlinkSync('/usr', join(home, '.nix-profile'));
  expect(await readableIn(home, ['.nix-profile/bin'])).toEqual([join(home, '.nix-profile/bin')]);
});

test('finds programs with no HOME', async () => {
  const folder = homeWith(programs('tool/bin/a'));
  expect(await findToolchains({ PATH: join(folder, 'tool/bin'), GOPROXY: 'https://go.example' })).toEqual({
    checkouts: [],
    readable: [join(folder, 'tool/bin')],
    stateFolders: [],
    settingsFiles: {},
    caches: [],
    registries: ['https://go.example'],
  });
});

test('follows nothing in the checkout under review, even when PATH leads into it', async () => {
  const home = homeWith(
    {
      ...programs('pr/bin/tool', 'work/bin/private', 'bin/own'),
      ...secrets('src/other/.env', 'pr/.git/HEAD', 'pr/pkg/tool/x', 'src/runtime/x', 'pr/app/x'),
    },
    {
      'pr/src': 'src',
      'pr/node_modules/.bin/tool': 'pr/bin/tool',
      'pr/.venv/bin': 'work/bin',
      'bin/linked': 'pr/bin/tool',
    },
  );
  const PATH = ['pr/node_modules/.bin', 'bin'].map((folder) => join(home, folder)).join(':');
  const env = { HOME: home, PATH, VIRTUAL_ENV: join(home, 'pr/.venv') };
  const shownFrom = async (workspace) =>
    filesShown(home, (await findToolchains(env, { workspace })).readable);
  expect(await shownFrom(home)).toEqual(expect.arrayContaining(['src/other/.env', 'work/bin/private']));
  expect(await shownFrom(join(home, 'pr/app'))).toEqual(['bin/own']);
});
