// Saves a home folder as this build writes it, for every later release to open: tsx tools/stores/make.ts
import { cp, mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import Sqlite from 'better-sqlite3';
import { execa } from 'execa';
import { dist, root } from '../paths.mjs';
import { ensureBuild } from '../setup/steps.mjs';

/** A plan holds absolute paths, so whoever resumes the run makes this folder again. */
const FOLDER = '/tmp/farero-stored';
const PAUSED = 6;
const [home, work] = [path.join(FOLDER, 'home'), path.join(FOLDER, 'work')];

const delegate = (role: string): object[] => [
  { call: 'delegate_task', arguments: { role, prompt: `Be the ${role}.` } },
  { wait: 'reports' },
];
const finding = { file: 'app.js', line: 1, severity: 'low', title: 'A defect', detail: 'It is wrong.' };
const report = { call: 'report_finding', arguments: finding };
const settle = { call: 'settle_finding', arguments: { finding: 'f1', verdict: 'confirmed' } };
const roles = {
  lead: [...delegate('reviewer'), settle, ...delegate('skeptic'), { say: 'The review.\n{{result}}' }],
  reviewer: [report, { usage: { inputTokens: 100, outputTokens: 10, cost: 0.5 } }, { say: 'One defect.' }],
  skeptic: [{ say: 'It stands.' }],
};

if (!ensureBuild()) process.exit(1);
await rm(home, { recursive: true, force: true });
await mkdir(work, { recursive: true });
await cp(path.join(root, 'examples/change-review'), path.join(FOLDER, 'package'), { recursive: true });
// The saved run must resume with no repository, since only this empty folder is made again.
const manifest = path.join(FOLDER, 'package/plugin.json');
await writeFile(
  manifest,
  (await readFile(manifest, 'utf8')).replace('"needsChange": true', '"needsChange": false'),
);
await writeFile(path.join(work, finding.file), 'wrong();\n');
await writeFile(path.join(FOLDER, 'script.json'), JSON.stringify({ roles }));

const start = 'workflows start change-review/change-review --simulate ../script.json --sandbox off';
for (const [words, expected] of [
  ['plugins install ../package --yes', 0],
  [`${start} --operation first`, 0],
  [`${start} --max-tasks 2`, PAUSED],
] as const) {
  const env = { PATH: process.env.PATH, HOME: path.join(FOLDER, 'user'), FARERO_HOME: home };
  const options = { cwd: work, env, extendEnv: false, reject: false, stdio: 'inherit' } as const;
  const { exitCode } = await execa(
    process.execPath,
    [path.join(dist, 'farero.js'), ...words.split(' ')],
    options,
  );
  if (exitCode !== expected)
    throw new Error(`farero ${words} exited ${String(exitCode)}, so nothing is saved.`);
}

const database = new Sqlite(path.join(home, 'farero.db'));
const target = path.join(
  root,
  'tools/stores/test/homes',
  String(database.pragma('user_version', { simple: true })),
);
database.close();
// Fails if the version has a fixture already: a released one is never replaced.
await mkdir(target);
for (const name of await readdir(home)) {
  // A frozen copy is recorded by its absolute path, and is made again if it is missing.
  const filter = (file: string): boolean => !/(\.lock|\.log|\/frozen)$/.test(file);
  await cp(path.join(home, name), path.join(target, name), { recursive: true, filter });
}
