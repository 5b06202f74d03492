import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { execa } from 'execa';
import { checkoutDriver, DRIVER_ADDON, root } from '../../paths.mjs';
import { servePrebuilds } from './prebuilds.ts';

const COMPILER = path.join(import.meta.dirname, 'compiler.sh');

/** Gives the tests what a user has: a repository, npm and an empty shell, all under `scratch`. */
export async function outsideTheCheckout(scratch) {
  const folder = (name) => mkdtempSync(path.join(scratch, `${name}-`));
  const prebuilds = await servePrebuilds();
  const repository = await commitWorkingTree(folder('repository'));

  const env = {
    ...shellEnvironment(),
    npm_config_better_sqlite3_binary_host: prebuilds.empty,
    CC: COMPILER,
    CXX: COMPILER,
    COMPILED_DRIVER: path.join(checkoutDriver, DRIVER_ADDON),
    npm_config_prefer_offline: 'true',
    npm_config_audit: 'false',
    FARERO_HOME: folder('home'),
  };
  const npm = (args, options = {}) =>
    execa('npm', args, { extendEnv: false, ...options, env: { ...env, ...options.env } });

  /** Counts the compiles of SQLite by the programs that are given `env`. */
  function compileCounter() {
    const file = path.join(folder('compiles'), 'log');
    writeFileSync(file, '');
    return { env: { COMPILES: file }, count: () => readFileSync(file, 'utf8').split('\n').length - 1 };
  }

  /** Runs npm as a person does. Gives what their terminal showed, and how often SQLite was compiled. */
  async function npmOnTerminal(args, options) {
    const counter = compileCounter();
    const command = ['npm', ...args].map((word) => `'${word}'`).join(' ');
    const { stdout, exitCode } = await execa(
      'script',
      ['--quiet', '--return', '--command', command, '/dev/null'],
      {
        extendEnv: false,
        ...options,
        env: { ...env, ...counter.env, TERM: 'xterm', ...options.env },
      },
    );
    return { exitCode, screen: stripVTControlCharacters(stdout), compiles: counter.count() };
  }

  /** Nothing of the caller's environment but the way to Node and git. */
  const bareEnvironment = () => ({ PATH: shellEnvironment().PATH, HOME: folder('home') });
  const run = (program, args, options) =>
    execa(program, args, { cwd: folder('cwd'), extendEnv: false, env: bareEnvironment(), ...options });

  async function clone() {
    const checkout = folder('clone');
    await execa('git', ['clone', repository, checkout]);
    return checkout;
  }

  async function repositoryWithChange() {
    const work = folder('work');
    writeFileSync(path.join(work, 'app.js'), 'before();\n');
    await commitAll(work);
    writeFileSync(path.join(work, 'app.js'), 'after();\n');
    return work;
  }

  return {
    folder,
    repository,
    prebuilds,
    clone,
    repositoryWithChange,
    npm,
    npmOnTerminal,
    compileCounter,
    run,
  };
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

/** Uncommitted work is included, so that a change can be tried before it is committed. */
async function commitWorkingTree(repository) {
  const { stdout } = await execa({ cwd: root })`git ls-files -z --cached --others --exclude-standard`;
  for (const file of stdout.split('\0').filter((name) => name && existsSync(path.join(root, name)))) {
    mkdirSync(path.dirname(path.join(repository, file)), { recursive: true });
    cpSync(path.join(root, file), path.join(repository, file), { verbatimSymlinks: true });
  }
  await commitAll(repository);
  return repository;
}

async function commitAll(repository) {
  const git = execa({ cwd: repository, env: { GIT_CONFIG_GLOBAL: '/dev/null' } });
  await git`git init --initial-branch main`;
  await git`git add --all`;
  await git`git -c user.name=Test -c user.email=test@example.com commit --message Snapshot`;
}
