import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';

export const WORKFLOW = 'bench/team';
export const RESUMED_REPORT = 'Resumed, and done.';

export interface Team {
  /** The package's folder. */
  from: string;
  /** A script for the `simulate` agent, which plays the lead if the run is resumed. */
  simulate: string;
  members: string[];
}

/** Writes a package with a lead and its members, `size` read-only roles in all. */
export function writeTeam(folder: string, size: number): Team {
  const members = Array.from({ length: size - 1 }, (_, index) => `member-${index + 1}`);
  const role = (description: string): object => ({
    description,
    instructions: 'Do as you are asked.',
    readOnly: true,
    models: [{ model: 'sonnet' }],
  });
  const extension = {
    version: '0.1',
    roles: {
      lead: { ...role('Hands out the parts.'), delegation: true },
      ...Object.fromEntries(members.map((name) => [name, role('Looks at one part.')])),
    },
    workflows: { team: { roles: ['lead', ...members], objective: 'Have every part looked at.' } },
  };
  const manifest = {
    $schema: 'https://agent-plugins.org/schemas/1.0.0/plugin.schema.json',
    name: 'bench',
    extensions: { 'ai.farero': extension },
  };
  const [from, simulate] = [path.join(folder, 'package'), path.join(folder, 'script.json')];
  mkdirSync(from);
  writeFileSync(path.join(from, 'plugin.json'), JSON.stringify(manifest));
  writeFileSync(simulate, JSON.stringify({ roles: { lead: [{ say: RESUMED_REPORT }] } }));
  return { from, simulate, members };
}
