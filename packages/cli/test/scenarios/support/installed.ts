import { readFileSync } from 'node:fs';
import path from 'node:path';
import { createTeam } from './team.ts';

/** A team whose package is installed. `chains` gives each role's models and their level; `say` runs a command. */
export async function installed(options) {
  const team = await createTeam(options);
  await team.ok(['plugins', 'install', team.source, '--yes']);
  const chains = async (...flags) => {
    const { plan } = await team.ok(['workflows', 'plan', 'team/go', ...flags]);
    return plan.roles.map((role) => `${role.models.map(({ model }) => model)} ${role.modelsFrom}`);
  };
  return {
    ...team,
    chains,
    say: (words) => team.ok(words.split(' ')),
    read: (file) => readFileSync(path.resolve(team.work, file), 'utf8'),
  };
}

export const planOf = async (team, ...flags) =>
  (await team.ok(['workflows', 'plan', 'team/go', ...flags])).plan;

export async function withSecurityBound() {
  const team = await installed();
  team.write('roles/security.md', 'Think like a thief.');
  await team.say(
    'roles create security --read-only --model m4 --instructions-file roles/security.md --project',
  );
  await team.say('roles bind team/skeptic security --project');
  await team.git('add', '.');
  await team.git('commit', '-m', 'Choose our reviewer');
  return team;
}
