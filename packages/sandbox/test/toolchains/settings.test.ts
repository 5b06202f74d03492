import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { parse as parseIni } from 'ini';
import { parse as parseToml } from 'smol-toml';
import { describe, expect, test } from 'vitest';
import { parse as parseYaml } from 'yaml';
import { systemSecrets } from '../../src/confinement/system-folders.ts';
import { findToolchains } from '../../src/toolchains/find-toolchains.ts';
import { toolchainVariables } from '../../src/toolchains/variables.ts';
import { temporaryFolder } from '../support/files.ts';
import { filesShown, homeWith, programs, TOKEN } from './support.ts';

const login = (host) => `https://me:${TOKEN}@${host}.example/r/?key=${TOKEN}`;
const plain = (host) => `https://${host}.example/r/`;

const SETTINGS = {
  '.npmrc': `; Mine\nregistry=${login('npm')}\n@a:registry=${plain('scope')}\n//npm.example/:_authToken=${TOKEN}\n_auth=${TOKEN}\nignore-scripts=true\n`,
  '.config/pnpm/rc': `registry=${login('pnpm')}\n//pnpm.example/:_authToken=${TOKEN}\n`,
  '.config/pnpm/config.yaml': `registries:\n  default: ${login('pnpm11')}\nhttpsProxy: ${login('proxy')}\n`,
  '.yarnrc': `# Mine\nregistry "${login('yarn')}"\n"//yarn.example/:_authToken" "${TOKEN}"\n`,
  '.yarnrc.yml': `npmAuthToken: ${TOKEN}\nnpmScopes:\n  a:\n    npmRegistryServer: ${login('berry')}\n    npmAuthIdent: ${TOKEN}\n`,
  '.bunfig.toml': `[install]\nregistry = { url = "${login('bun')}", token = "${TOKEN}" }\n`,
  '.pip/pip.conf': `[global]\nindex_url: ${login('pip')}\nextra-index-url =\n  ${login('a')}\n  # Old\n  ${login('b')}\nproxy = ${login('proxy')}\n`,
  '.config/uv/uv.toml': `publish-url = "${login('publish')}"\n[[index]]\nname = "a"\nurl = "${login('uv')}"\ndefault = true\n[[index]]\nname = "folder"\nurl = "./wheels"\n`,
  '.cargo/config.toml': `[registries.a]\nindex = "sparse+${login('cargo')}"\ntoken = "${TOKEN}"\n[source.crates-io]\nreplace-with = "a"\n[env]\nKEY = "${TOKEN}"\n`,
  '.config/go/env': `GOPROXY=${login('go')}|me:${TOKEN}@bare.example/r/,direct\nGOAUTH=echo ${TOKEN}\nGOPRIVATE=a.example\n`,
  '.m2/settings.xml': `<settings><servers><server><password>${TOKEN}</password></server></servers>\n<mirrors><!-- <mirror><url>${plain('old')}</url></mirror> -->\n<mirror><id>a</id><mirrorOf>*</mirrorOf>\n<url> ${login('maven')} </url></mirror></mirrors></settings>`,
  '.config/mise/config.toml': `[env]\nKEY = "${TOKEN}"\n[tools]\nnode = "24"\npython = { version = "3.13", install_env = { KEY = "${TOKEN}" } }\n`,
};

const find = (env) => findToolchains(env, { system: env.HOME });
const pathsOf = ({ caches }) => Object.fromEntries(caches.map(({ name, path }) => [name, path]));

describe.runIf(process.platform === 'linux')('findToolchains', () => {
  test.each([
    ['clean', (text) => text],
    ['with a BOM and CRLF', (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`],
  ])('keeps the registries in settings files and no token: %s', async (_, save) => {
    const home = homeWith(
      Object.fromEntries(Object.entries(SETTINGS).map(([name, text]) => [name, save(text)])),
    );
    const found = await find({ HOME: home });
    const file = (name) => found.settingsFiles[join(home, name)];

    expect(JSON.stringify(found)).not.toContain(TOKEN);
    expect(found.registries.toSorted()).toEqual(
      'a b bare berry bun cargo go maven npm pip pnpm pnpm11 scope uv yarn'.split(' ').map(plain),
    );
    expect({ ...parseIni(file('.npmrc')) }).toEqual({
      registry: plain('npm'),
      '@a:registry': plain('scope'),
      'ignore-scripts': true,
    });
    expect(file('.yarnrc')).toBe(`"registry" "${plain('yarn')}"\n`);
    expect(parseYaml(file('.yarnrc.yml'))).toEqual({
      npmScopes: { a: { npmRegistryServer: plain('berry') } },
    });
    expect(file('.config/pip/pip.conf')).toBe(
      `[global]\nindex-url = ${plain('pip')}\nextra-index-url = ${plain('a')} ${plain('b')}\n`,
    );
    expect(parseToml(file('.config/uv/uv.toml'))).toEqual({
      index: [{ name: 'a', url: plain('uv'), default: true }],
    });
    expect(parseToml(file('.cargo/config.toml'))).toEqual({
      registries: { a: { index: `sparse+${plain('cargo')}` } },
      source: { 'crates-io': { 'replace-with': 'a' } },
    });
    expect(file('.config/go/env')).toBe(
      `GOPROXY=${plain('go')}|${plain('bare')},direct\nGOPRIVATE=a.example\n`,
    );
    expect(file('.m2/settings.xml')).toContain(
      `<mirror><id>a</id><mirrorOf>*</mirrorOf><url>${plain('maven')}</url></mirror>`,
    );
    expect(parseToml(file('.config/mise/config.toml'))).toEqual({
      tools: { node: ['24'], python: ['3.13'] },
    });
  });

  test('reads settings where variables say, and puts them where a tool looks without those', async () => {
    const home = homeWith({
      rc: SETTINGS['.npmrc'],
      'xdg/uv/uv.toml': SETTINGS['.config/uv/uv.toml'],
      'xdg/go/env': SETTINGS['.config/go/env'],
    });
    const { settingsFiles } = await find({
      HOME: home,
      XDG_CONFIG_HOME: join(home, 'xdg'),
      NPM_CONFIG_USERCONFIG: join(home, 'rc'),
    });
    expect(Object.keys(settingsFiles).sort()).toEqual(
      ['.config/go/env', '.config/pnpm/rc', '.config/uv/uv.toml', '.npmrc'].map((name) => join(home, name)),
    );
  });

  test("carries the machine's own registries in, under the person's settings, and hides their files", async () => {
    const home = homeWith({
      ...programs('node/bin/node'),
      'node/etc/npmrc': SETTINGS['.npmrc'],
      'etc/pip.conf': SETTINGS['.pip/pip.conf'],
      'etc/uv/uv.toml': SETTINGS['.config/uv/uv.toml'],
      '.npmrc': `registry=${plain('own')}`,
    });
    const found = await find({ HOME: home, PATH: join(home, 'node/bin') });
    expect(found.registries.toSorted()).toEqual(['a', 'b', 'own', 'pip', 'scope', 'uv'].map(plain));
    expect(JSON.stringify(found)).not.toContain(TOKEN);
    expect(filesShown(home, found.readable)).toEqual(['node/bin/node']);
    expect(systemSecrets()).toEqual(expect.arrayContaining(['/etc/pip.conf', '/etc/uv/uv.toml']));
  });

  test('skips a settings file that does not parse, or is no file', async () => {
    const home = homeWith({
      '.cargo/config.toml': `token = "${TOKEN}`,
      '.yarnrc.yml': 'a: [',
      '.npmrc/a': '',
      '.config/uv/uv.toml': 'index = 1',
    });
    const { settingsFiles } = await find({ HOME: home, PIP_CONFIG_FILE: '/dev/null' });
    expect(Object.keys(settingsFiles)).toEqual([join(home, '.config/pnpm/rc')]);
  });

  test("finds the store that pnpm keeps on a project's own disk, and follows no link to one", async () => {
    const files = { '.pnpm-store/v10/file': '', 'app/package.json': '' };
    const [home, otherDisk] = [homeWith({}), temporaryFolder(files, '/dev/shm')];
    symlinkSync(otherDisk, join(otherDisk, 'app/.pnpm-store'));
    const storeFor = async (disk) =>
      pathsOf(await findToolchains({ HOME: home }, { workspace: join(disk, 'app') })).pnpm;
    expect(await storeFor(otherDisk)).toBe(join(otherDisk, '.pnpm-store'));
    expect(await storeFor(homeWith(files))).toBe(join(home, '.local/share/pnpm/store'));
  });

  test('finds each cache where variables and settings have moved it', async () => {
    const home = homeWith({
      '.npmrc': 'cache=~/n\nstore-dir=${HOME}/store\n',
      '.config/go/env': 'GOPATH=/srv/go:/srv/other\n',
    });
    const found = await find({
      HOME: home,
      XDG_CACHE_HOME: '/srv/cache',
      CARGO_HOME: '/srv/cargo',
      RUSTUP_HOME: '/srv/rustup',
      PIP_CACHE_DIR: '/srv/pip',
      GOCACHE: 'off',
    });
    expect(pathsOf(found)).toMatchObject({
      npm: join(home, 'n/_cacache'),
      pnpm: join(home, 'store'),
      uv: '/srv/cache/uv',
      yarn: '/srv/cache/yarn',
      pip: '/srv/pip',
      cargo: '/srv/cargo/registry',
      gomodules: '/srv/go/pkg/mod',
      gobuild: '/srv/cache/go-build',
    });
    expect(found.stateFolders).toEqual(['/srv/rustup', '/srv/cargo', '/srv/go']);
    expect(parseIni(found.settingsFiles[join(home, '.npmrc')]).cache).toBe(join(home, 'n'));
    expect(parseIni(found.settingsFiles[join(home, '.config/pnpm/rc')])['store-dir']).toBe(
      join(home, 'store'),
    );
    expect(Object.keys(pathsOf(found))).toHaveLength(found.caches.length);
  });

  test('takes no folder that holds a token for a cache', async () => {
    const home = homeWith({});
    const { caches } = await find({
      HOME: home,
      PIP_CACHE_DIR: home,
      UV_CACHE_DIR: join(home, '.cache'),
    });
    const tokens = [
      '.npm/_logs/a.log',
      '.cargo/credentials.toml',
      '.m2/settings.xml',
      '.gradle/gradle.properties',
      '.cache/huggingface/token',
    ];
    expect(caches.length).toBeGreaterThan(0);
    expect(
      tokens.filter((name) => caches.some(({ path }) => join(home, name).startsWith(`${path}/`))),
    ).toEqual([]);
  });
});

describe('toolchainVariables', () => {
  test('passes places, versions and registries, and no token', () => {
    const passed = {
      JAVA_HOME: '/jdk',
      RUSTUP_HOME: '/rustup',
      GOFLAGS: '-mod=mod',
      ASDF_NODEJS_VERSION: '24',
      YARN_REGISTRY: 'http://localhost:4873',
    };
    const tokens = [
      'ASDF_GITHUB_TOKEN',
      'CARGO_REGISTRIES_A_TOKEN',
      'UV_INDEX_A_PASSWORD',
      'npm_config__auth',
      'NPM_TOKEN',
      'XDG_CONFIG_HOME',
    ];
    expect(
      toolchainVariables({
        ...passed,
        ...Object.fromEntries(tokens.map((name) => [name, TOKEN])),
        npm_config_registry: login('npm'),
        PIP_INDEX_URL: `https://me:a/${TOKEN}@pip.example`,
        UV_INDEX: `a=${login('a')} ${login('b')}`,
        GOPROXY: `${login('go')},off`,
        GOSUMDB: `sum.example+key ${login('sum')}`,
        CARGO_REGISTRIES_A_INDEX: `sparse+${login('cargo')}`,
      }),
    ).toEqual({
      ...passed,
      npm_config_registry: plain('npm'),
      UV_INDEX: `a=${plain('a')} ${plain('b')}`,
      GOPROXY: `${plain('go')},off`,
      GOSUMDB: `sum.example+key ${plain('sum')}`,
      CARGO_REGISTRIES_A_INDEX: `sparse+${plain('cargo')}`,
    });
  });

  test("names a version manager's folder that only an XDG variable leads to", () => {
    const home = homeWith(programs('data/mise/shims/node', '.rustup/settings.toml'));
    expect(toolchainVariables({ HOME: home, XDG_DATA_HOME: join(home, 'data') })).toEqual({
      MISE_DATA_DIR: join(home, 'data/mise'),
    });
  });
});
