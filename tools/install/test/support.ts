import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { root } from '../../paths.mjs';

/** Gives the tests what a user has: a repository, npm and an empty shell, all under `scratch`. */
export async function outsideTheCheckout(scratch) {
  const folder = (name) => mkdtempSync(path.join(scratch, `${name}-`));
  const prebuilds = await packDriver(folder('prebuilds'));
  const repository = await commitWorkingTree(folder('repository'));

  const env = {
    ...shellEnvironment(),
    npm_config_better_sqlite3_local_prebuilds: prebuilds,
    npm_config_prefer_offline: 'true',
    FARERO_HOME: folder('home'),
  };
  const npm = (args, options) => execa('npm', args, { extendEnv: false, env, ...options });

  /** Nothing of the caller's environment but the way to Node and git. */
  const bareEnvironment = () => ({ PATH: shellEnvironment().PATH, HOME: folder('home') });
  const run = (program, args, options) =>
    execa(program, args, { cwd: folder('cwd'), extendEnv: false, env: bareEnvironment(), ...options });

  async function clone() {
    const checkout = folder('clone');
    await execa('git', ['clone', repository, checkout]);
    return checkout;
  }

  return { folder, repository, clone, npm, run };
}

/** What npm needs to reach its registry and to compile: no key, and nothing that `npm run` lends of the checkout. */
function shellEnvironment() {
  const needed = /^(HOME|TMPDIR|npm_config_(?!local_prefix|loglevel).*|NODE_EXTRA_CA_CERTS|\w+_proxy)$/i;
  const folders = process.env.PATH.split(path.delimiter).filter((name) => !name.includes('node_modules'));
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => needed.test(name))),
    PATH: folders.join(path.delimiter),
  };
}

/** Offers the checkout's compiled driver to its installer, which would otherwise compile it each time. */
async function packDriver(prebuilds) {
  const driver = path.join(root, 'node_modules/better-sqlite3');
  const { version } = JSON.parse(readFileSync(path.join(driver, 'package.json'), 'utf8'));
  const name = `better-sqlite3-v${version}-node-v${process.versions.modules}-${process.platform}-${process.arch}`;
  const archive = path.join(prebuilds, `${name}.tar.gz`);
  await execa('tar', ['-czf', archive, 'build/Release/better_sqlite3.node'], { cwd: driver });
  return prebuilds;
}

/** Uncommitted work is included, so that a change can be tried before it is committed. */
async function commitWorkingTree(repository) {
  const { stdout } = await execa({ cwd: root })`git ls-files -z --cached --others --exclude-standard`;
  for (const file of stdout.split('\0').filter((name) => name && existsSync(path.join(root, name)))) {
    mkdirSync(path.dirname(path.join(repository, file)), { recursive: true });
    cpSync(path.join(root, file), path.join(repository, file), { verbatimSymlinks: true });
  }
  const git = execa({ cwd: repository, env: { GIT_CONFIG_GLOBAL: '/dev/null' } });
  await git`git init`;
  await git`git add --all`;
  await git`git -c user.name=Test -c user.email=test@example.com commit --message Snapshot`;
  return repository;
}
