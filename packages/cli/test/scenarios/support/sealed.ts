import { execFileSync } from 'node:child_process';
import { chmodSync, cpSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, vi } from 'vitest';
import { isShort } from '../../../../../tools/testing/thorough.ts';
import { installOldBubblewrap } from '../../../../../tools/testing/old-bubblewrap.ts';
import { hasSandbox } from '../../../../../tools/testing/sandbox.ts';
import { createMachine, FARERO, withReceipt } from '../../support/farero.ts';
import { manifest, models } from './team.ts';

const isRoot = process.getuid() === 0;
const ANOTHER_USER = { uid: 61_234, gid: 61_234 };

/** Only root can play both. */
const ACCOUNTS = isRoot ? { root: undefined, 'another user': ANOTHER_USER } : { 'this user': undefined };

const SETUPS = Object.entries(ACCOUNTS)
  .flatMap(([name, account]) =>
    [true, false].map((overlays) => [
      `as ${name}, ${overlays ? 'with' : 'without'} overlays`,
      { account, overlays },
    ]),
  )
  .filter(([, { account, overlays }]) => !(isShort && isRoot) || overlays === (account !== undefined));

/** Runs `suite(setup)` as root and as another user, with overlays and without. A short run pairs them off. */
export const describeEachSetup = (suite) =>
  describe.runIf(hasSandbox && process.platform === 'linux').each(SETUPS)('%s', (_name, setup) =>
    suite(setup),
  );

const role = (more = {}) => ({ instructions: 'Work.', models: models('m'), ...more });
const ROLES = {
  reader: role({ readOnly: true }),
  writer: role(),
  member: role({ readOnly: true }),
  builder: role({ concurrent: true }),
};
const WORKFLOWS = {
  reader: { roles: ['reader'], objective: 'Go.' },
  writer: { roles: ['writer'], objective: 'Go.' },
  'writer-and-member': { roles: ['writer', 'member'], objective: 'Go.' },
  'reader-and-builder': { roles: ['reader', 'builder'], objective: 'Go.' },
  'reader-and-writer': { roles: ['reader', 'writer'], objective: 'Go.' },
};

/** The steps of a simulated role that runs a shell script and reports all that it printed. */
export const shellSteps = (script) => [
  { run: ['sh', '-c', `exec 2>&1\n${script}`] },
  { say: '{{result.stdout}}' },
];

/** A machine with a repository on a branch, on which `account` runs every command. */
export async function createSealedMachine({ account, overlays = true } = {}, extension = {}) {
  // Not under /tmp, which a sandbox would replace even if it showed all else.
  vi.stubEnv('TMPDIR', '/var/tmp');
  const machine = createMachine();
  vi.unstubAllEnvs();
  const { root, env, write } = machine;
  const bin = path.join(env.HOME, 'bin');
  mkdirSync(bin);
  chmodSync(root, 0o755);
  if (!overlays) installOldBubblewrap(bin);
  env.PATH = `${bin}:${env.PATH}`;
  const farero = account ? copyOfFarero(path.join(root, 'farero')) : FARERO;

  function launch(program, args, options) {
    if (account) execFileSync('chown', ['-hR', `${account.uid}:${account.gid}`, root]);
    return machine.launch(program, args, { ...account, ...options });
  }
  const run = (args, options) => launch(process.execPath, [farero, ...args], options);
  const json = async (args, options) => withReceipt(await run(['--json', ...args], options));

  /** Runs a script as the person, outside any sandbox. It has to succeed. */
  async function sh(script, options) {
    const { failed, stdout, stderr } = await launch('sh', ['-ec', script], options);
    if (failed) throw new Error(`${script}\n${stderr}`);
    return stdout;
  }

  const source = path.dirname(
    write('../team/plugin.json', manifest(ROLES, { workflows: WORKFLOWS, ...extension })),
  );
  /** The arguments that start a template, with these steps for its roles. */
  function startArguments(template, roles, flags = []) {
    const script = write('../script.json', { roles });
    const simulated = ['--from', source, '--simulate', script, '--sandbox', 'required'];
    return ['workflows', 'start', `team/${template}`, ...simulated, ...flags];
  }

  /** Has one role run a script. Gives the run, whose report is what that printed. */
  async function as(name, script, flags, options) {
    const { receipt } = await json(startArguments(name, { [name]: shellSteps(script) }, flags), options);
    if (receipt.run === undefined) throw new Error(JSON.stringify(receipt.error));
    return receipt.run;
  }

  write(`${env.HOME}/.gitconfig`, '[user]\nname = Test\nemail = test@example.invalid\n');
  await sh(`git init -qb main; echo one >app.js; printf '.env\\nnode_modules\\ndist\\nsecrets\\n' >.gitignore
    git add .; git commit -qm Begin; git switch -qc change; echo two >>app.js; git commit -qam 'Add a line'`);

  return {
    ...machine,
    farero,
    launch,
    run,
    json,
    sh,
    as,
    source,
    startArguments,
    inHome: (name) => path.join(env.HOME, name),
    program: (name, script) => chmodSync(write(path.join(bin, name), `#!/bin/sh\n${script}\n`), 0o755),
    saveSettings: (settings) => write(path.join(machine.home, 'settings.json'), settings),
    read: (file) => readFileSync(path.resolve(machine.work, file), 'utf8'),
    /** Every name and all the content under a folder. */
    digest: (folder) => sh(`cd '${folder}'; find . | sort; find . -type f -exec cksum {} + | sort`),
    runFolders: () => readdirSync(path.join(machine.home, 'runs'), { recursive: true }),
  };
}

/** The checkout may lie where another user cannot read it. */
export function copyOfFarero(folder) {
  const checkout = path.resolve(FARERO, '../..');
  const driver = ['package.json', 'lib', 'build/Release/better_sqlite3.node'].map(
    (name) => `better-sqlite3/${name}`,
  );
  const modules = [...driver, 'bindings', 'file-uri-to-path'].map((name) => `node_modules/${name}`);
  for (const name of ['package.json', 'dist', 'examples', ...modules])
    cpSync(path.join(checkout, name), path.join(folder, name), { recursive: true });
  return path.join(folder, 'dist/farero.js');
}
