// Saves what a user of a release has: a home folder, a repository, and what that release printed of them.
// Usage: tsx tools/stores/release/save.ts NAME PATH/TO/dist/farero.js
import { cp, mkdir, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { execa, type ResultPromise } from 'execa';
import { root } from '../../paths.mjs';
import { RELEASE_FOLDER } from './folder.ts';
import { RUNS, type SavedRun } from './runs.ts';

const [name, program] = process.argv.slice(2);
if (name === undefined || program === undefined)
  throw new Error('Give the name and the program of a release.');
const farero = path.resolve(program);
const inFolder = (file: string): string => path.join(RELEASE_FOLDER, file);
const env = {
  PATH: process.env.PATH,
  HOME: inFolder('user'),
  FARERO_HOME: inFolder('home'),
  FARERO_KEY_STORE: 'file',
};
const options = { cwd: inFolder('work'), env, extendEnv: false } as const;

function launch(words: string, input = ''): ResultPromise<{ reject: false }> {
  return execa(process.execPath, [farero, '--json', ...words.split(' ')], {
    ...options,
    input,
    reject: false,
  });
}

async function receiptOf<Receipt>(words: string, input?: string): Promise<Receipt> {
  const { exitCode, stdout } = await launch(words, input);
  if (exitCode !== 0) throw new Error(`farero ${words} failed: ${stdout}`);
  return JSON.parse(stdout) as Receipt;
}

async function makeRepository(): Promise<void> {
  const git = (words: string): Promise<unknown> =>
    execa('git', `-c user.name=Test -c user.email=test@example.invalid ${words}`.split(' '), options);
  await cp(path.join(import.meta.dirname, 'team'), inFolder('team'), { recursive: true });
  await cp(path.join(farero, '../../examples/change-review'), inFolder('work/review'), { recursive: true });
  await writeFile(inFolder('work/app.js'), 'one\n');
  for (const words of ['init --template= -b main', 'add .', 'commit -m Begin', 'switch -c change'])
    await git(words);
}

async function makeChoices(): Promise<void> {
  await receiptOf('plugins install ../team --yes');
  const manifest = inFolder('team/plugin.json');
  await writeFile(manifest, (await readFile(manifest, 'utf8')).replace('"1.0.0"', '"2.0.0"'));
  await receiptOf('plugins update team --yes');
  await receiptOf('plugins keys set team apiKey', 'dummy-key');
  const workflows = { mine: { roles: ['team/lead', 'security'], objective: 'Look around.' } };
  const providers = {
    mine: { command: ['true'], models: ['sonnet', 'opus', 'haiku', 'fable'].map((id) => ({ id })) },
  };
  await writeFile(inFolder('home/settings.json'), JSON.stringify({ workflows, providers }));
  for (const words of [
    'roles create security --read-only --instructions Doubt. --model fable',
    'plugins config team --set region=us',
    'plugins install review --project --yes',
    'plugins config change-review --set minSeverity=high --project',
    'roles bind change-review/skeptic security',
    'roles set-model change-review/reviewer opus:high haiku --project',
  ])
    await receiptOf(words);
}

async function makeRun(label: string, { roles, flags = '', kill, status }: SavedRun): Promise<void> {
  await writeFile(inFolder('script.json'), JSON.stringify({ roles }));
  const owner = launch(
    `workflows start team/go --simulate ../script.json --label case=${label} ${flags}`.trim(),
  );
  for await (const line of owner.iterable({ from: 'stderr' }))
    if (kill && /reviewer.*started/.test(line)) owner.kill('SIGKILL');
  const { stdout } = await owner;
  const { run } = await receiptOf<{ run: { status: string } }>('runs show last');
  if (run.status !== status) throw new Error(`The run ${label} is ${run.status}: ${stdout}`);
  if (label === 'cancelled') await receiptOf('runs cancel last');
}

// Fails if the folder is there, since a test may be using it.
await mkdir(RELEASE_FOLDER);
await Promise.all(['work', 'user'].map((folder) => mkdir(inFolder(folder))));
await makeRepository();
await makeChoices();
for (const [label, run] of Object.entries(RUNS)) await makeRun(label, run);

const { runs } = await receiptOf<{ runs: { id: string }[] }>('runs list');
const printed: Record<string, unknown> = {};
for (const words of [
  ...['plugins list', 'plugins config team', 'plugins config change-review', 'plugins keys list team'],
  ...[
    'plugins inspect --operation first',
    'roles show change-review/skeptic',
    'roles show change-review/reviewer',
  ],
  ...['workflows plan mine', 'runs list', 'runs stats'],
  ...runs.flatMap(({ id }) => ['show', 'events', 'transcript'].map((command) => `runs ${command} ${id}`)),
])
  printed[words] = await receiptOf(words);
await writeFile(inFolder('printed.json'), JSON.stringify(printed));

// Logs, git's too, name the machine that wrote them.
const flags = '--create --gzip --exclude=*.log --exclude=logs --owner=0 --group=0 --numeric-owner .'.split(
  ' ',
);
const { stdout } = await execa('tar', flags, { cwd: RELEASE_FOLDER, encoding: 'buffer' });
await writeFile(path.join(root, `tools/stores/test/releases/${name}.tar.gz`), stdout, { flag: 'wx' });
await execa('chmod', ['-R', 'u+w', RELEASE_FOLDER]);
await execa('rm', ['-rf', RELEASE_FOLDER]);
