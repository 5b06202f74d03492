import { writeFileSync } from 'node:fs';
import path from 'node:path';
import type { BenchFolder } from '../harness/bench-folder.ts';

export const WORKFLOW = 'team/work';

/** The command that starts one of the programs in this folder. */
export function commandOf(program: string, ...args: string[]): string[] {
  return [process.execPath, path.join(import.meta.dirname, program), ...args];
}

/** Makes a home folder with a package of a lead and its members. Only `writers` may write. */
export function installTeam(bench: BenchFolder, members: string[], writers = ['lead']): string {
  const [home, source] = [bench.folder(['home', ...writers].join('-')), bench.folder('team')];
  const roles = ['lead', ...members];
  const models = [{ model: 'm1' }];
  const define = (role: string): [string, object] => [
    role,
    { description: `The ${role}.`, instructions: 'Do your part.', readOnly: !writers.includes(role), models },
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

function writeJson(file: string, value: object): void {
  writeFileSync(file, JSON.stringify(value));
}
