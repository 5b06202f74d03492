import { writeFileSync } from 'node:fs';
import path from 'node:path';
import type { BenchFolder } from '../harness/bench-folder.ts';

export const WORKFLOW = 'team/work';

/** The command that starts one of the programs in this folder. */
export function commandOf(program: string, ...args: string[]): string[] {
  return [process.execPath, path.join(import.meta.dirname, program), ...args];
}

/** Makes a home folder with a package whose lead may write and whose members may not. */
export function installTeam(bench: BenchFolder, members: string[]): string {
  const [home, source] = [bench.folder('home'), bench.folder('team')];
  const roles = ['lead', ...members];
  const models = [{ model: 'm1' }];
  const define = (role: string): [string, object] => [
    role,
    { description: `The ${role}.`, instructions: 'Do your part.', readOnly: role !== 'lead', models },
  ];
  const extension = {
    version: '0.1',
    roles: Object.fromEntries(roles.map(define)),
    workflows: { work: { title: 'Work', roles, objective: 'Lead the team.' } },
  };
  writeJson(path.join(source, 'plugin.json'), {
    $schema: 'https://agent-plugins.org/schemas/1.0.0/plugin.schema.json',
    name: 'team',
    version: '1.0.0',
    extensions: { 'ai.farero': extension },
  });
  bench.farero(home, ['plugins', 'install', source, '--yes']);
  return home;
}

/** Has `command` play every role, in the sandbox. */
export function setAgent(home: string, command: string[]): void {
  writeJson(path.join(home, 'settings.json'), {
    providers: { bench: { command, models: [{ id: 'm1', maker: 'acme' }] } },
    sandbox: 'required',
  });
}

/** Makes a git repository of 100 small files. */
export function makeRepository(bench: BenchFolder): string {
  const cwd = bench.folder('repository');
  for (let file = 0; file < 100; file++) writeFileSync(path.join(cwd, `${file}.txt`), `File ${file}\n`);
  commitAll(bench, cwd);
  return cwd;
}

/** Makes a folder a git repository of one commit. */
export function commitAll(bench: BenchFolder, cwd: string): void {
  const author = ['-c', 'user.name=Bench', '-c', 'user.email=bench@example.com'];
  bench.time('git', ['init', '--initial-branch=main'], { cwd });
  bench.time('git', ['add', '.'], { cwd });
  bench.time('git', [...author, '-c', 'gc.auto=0', 'commit', '--quiet', '--message=Begin'], { cwd });
}

function writeJson(file: string, value: object): void {
  writeFileSync(file, JSON.stringify(value));
}
