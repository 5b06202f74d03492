import { TOKEN } from '../support/person.ts';
import { archive, digest } from '../support/registry.ts';

const NODE = '.nvm/versions/node/v24';

const testOf = (name) => ({
  [`${name}.test.js`]: `require('node:test')('${name}', () => console.log(require('${name}')));\n`,
});

async function setUp({ install, addToPath, write, registry, checkout }) {
  await install('node', NODE);
  addToPath(`${NODE}/bin`);
  for (const name of ['first', 'second']) {
    const manifest = { name, version: '1.0.0' };
    const tarball = archive('tgz', {
      'package/package.json': JSON.stringify(manifest),
      'package/index.js': `module.exports = '${name} works';\n`,
    });
    const dist = {
      tarball: `${registry.url}/${name}.tgz`,
      integrity: `sha512-${digest('sha512', tarball, 'base64')}`,
    };
    const document = {
      name,
      'dist-tags': { latest: '1.0.0' },
      versions: { '1.0.0': { ...manifest, dist } },
      time: { '1.0.0': '2020-01-01T00:00:00Z' },
    };
    registry.serve(`/${name}`, JSON.stringify(document), 'application/json');
    registry.serve(`/${name}.tgz`, tarball);
  }
  write({ '.npmrc': `registry=${registry.url}/\naudit=false\n` });
  write(
    {
      'package.json': { name: 'project', scripts: { test: 'node --test' } },
      '.gitignore': 'node_modules\n',
      ...testOf('first'),
    },
    checkout,
  );
}

// As people do it, which also leaves the token in npm's logs.
const logIn = ({ sh, registry }) =>
  sh(`npm config set ${registry.url.replace('http:', '')}/:_authToken=${TOKEN}`);

const shared = { installed: ['.nvm'], secondTest: testOf('second') };

/** Node as nvm installs it: a prefix on PATH. */
export const npm = {
  ...shared,
  name: 'npm',
  async setUp(person) {
    await setUp(person);
    await person.sh('npm install first');
    await logIn(person);
  },
  test: 'npm test',
  reinstall: 'npm ci --offline',
  edit: 'echo >> node_modules/first/index.js',
  add: 'npm install second',
};

/** pnpm as its installer leaves it: a script in PNPM_HOME, beside the store. */
export const pnpm = {
  ...shared,
  name: 'pnpm',
  installed: ['.nvm', '.local/share/pnpm/.tools'],
  async setUp(person) {
    await setUp(person);
    await person.install('node/lib/node_modules/pnpm', '.local/share/pnpm/.tools/pnpm');
    await person.sh(`rm -r ~/${NODE}/bin/pnp[mx] ~/${NODE}/lib/node_modules/pnpm`);
    person.write({
      '.local/share/pnpm/pnpm': '#!/bin/sh\nexec node "${0%/*}/.tools/pnpm/bin/pnpm.cjs" "$@"\n',
    });
    person.addToPath('.local/share/pnpm');
    person.env.PNPM_HOME = `${person.home}/.local/share/pnpm`;
    await person.sh('pnpm add first');
    await logIn(person);
  },
  test: 'pnpm test',
  reinstall: 'rm -r node_modules/.pnpm node_modules/first; pnpm install --offline --frozen-lockfile',
  edit: 'echo >> node_modules/first/index.js',
  add: 'pnpm add second',
};
