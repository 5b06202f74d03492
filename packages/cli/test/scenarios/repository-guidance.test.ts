import { rmSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { createTeam, PANEL, SANDBOX_MODES } from './support/team.ts';

const ROLES = { lead: PANEL.lead, reviewer: PANEL.reviewer };
const marksIn = (text) => text.match(/\b[A-Z]+_(OLD|NEW)\b/g).sort();

function writeGuidance({ write }, age) {
  write('AGENTS.md', `AGENTS_${age}`);
  write('CLAUDE.md', `CLAUDE_${age} @AGENTS.md @docs/style.md`);
  write('docs/style.md', `IMPORT_${age}`);
  write('.claude/rules/tests.md', `---\npaths: test/**\n---\nSCOPED_${age}`);
  write(`${age}/AGENTS.md`, `NESTED_${age}`);
  write('.claude/skills/release/SKILL.md', `---\ndescription: SKILL_${age}\n---\nRun tag.sh, ${age}.`);
  write('.claude/skills/release/tag.sh', `echo tagged ${age}`);
}

/** Checks that an agent has all that `writeGuidance` wrote at that age, and nothing of another. */
async function expectGuidance(agent, age) {
  const kinds = ['AGENTS', 'CLAUDE', 'IMPORT', 'SCOPED', 'SKILL'];
  expect(marksIn(agent.prompt)).toEqual(kinds.map((kind) => `${kind}_${age}`));
  expect(agent.prompt).toContain(`only to files that match: test/**\n\nSCOPED_${age}`);
  expect(agent.prompt.match(/^- \w+\/AGENTS.md$/gm)).toEqual([`- ${age}/AGENTS.md`]);
  const page = await agent.call('plugin_guide', { plugin: '.repository', skill: 'release' });
  expect(page).toMatchObject({ instructions: expect.stringContaining(`tag.sh, ${age}`), files: ['tag.sh'] });
  expect((await agent.sh(`sh ${page.folder}/tag.sh`)).stdout).toBe(`tagged ${age}\n`);
}

test.each(SANDBOX_MODES)(
  'an agent with no profile gets the rules and skills as they were when the run began (--sandbox %s)',
  async (mode) => {
    const team = await createTeam({ roles: ROLES });
    writeGuidance(team, 'OLD');
    symlinkSync(team.write('../key', 'SECRET_OLD'), path.join(team.work, 'GEMINI.md'));
    const first = team.start(['--sandbox', mode]);
    const lead = await first.working('lead');
    await expectGuidance(lead, 'OLD');
    writeGuidance(team, 'NEW');
    first.kill('SIGINT');
    expect((await first.ended).stderr).toContain('not given GEMINI.md: it leads out of the repository');

    const run = team.drive(['runs', 'resume', 'last']);
    await (await run.working('lead')).delegate('reviewer');
    await expectGuidance(await run.working('reviewer'), 'OLD');
  },
);

test("with --head the rules and skills are all the base's", async () => {
  const team = await createTeam({ roles: { lead: { ...PANEL.lead, readOnly: true } } });
  for (const [branch, age] of [
    ['main', 'OLD'],
    ['change', 'NEW'],
  ]) {
    await team.git('switch', '-C', branch);
    writeGuidance(team, age);
    await team.git('add', '.');
    await team.git('commit', '-m', age);
  }
  const lead = await team.start(['--head', 'change']).working('lead');
  await expectGuidance(lead, 'OLD');
  const [, command] = lead.prompt.match(/Read any path below with `(.*?)PATH`/);
  expect((await lead.sh(`${command}OLD/AGENTS.md`)).stdout).toBe('NESTED_OLD');
});

test('a run that has no copy of the rules, as an earlier release left it, reads them when it resumes', async () => {
  const team = await createTeam({ roles: ROLES });
  const first = team.start();
  expect((await first.working('lead')).prompt).not.toContain("The repository's");
  first.kill('SIGINT');
  const { id } = (await first.done()).receipt.run;
  rmSync(path.join(team.home, 'runs', id, 'guidance'), { recursive: true });
  writeGuidance(team, 'NEW');
  await expectGuidance(await team.drive(['runs', 'resume', id]).working('lead'), 'NEW');
});

test("a run with no package has the repository's skills in its guide", async () => {
  const team = await createTeam({ settings: { roles: { solo: PANEL.lead } } });
  writeGuidance(team, 'OLD');
  team.write(
    '.agents/skills/deploy/SKILL.md',
    '---\ndescription: Ships\ndisable-model-invocation: true\n---\n',
  );
  const solo = await team.drive(['roles', 'run', 'solo', 'Go.']).working('solo');
  const guide = (request) => solo.call('plugin_guide', request);
  expect(solo.prompt).not.toContain('deploy');
  expect((await guide({})).plugins).toMatchObject([{ plugin: '.repository' }]);
  expect((await guide({ plugin: '.repository' })).skills).toMatchObject([
    { name: 'deploy', note: expect.stringContaining('only if') },
    { name: 'release', description: 'SKILL_OLD', path: '.claude/skills/release' },
  ]);
  expect((await guide({ skill: 'release', file: 'tag.sh' })).text).toBe('echo tagged OLD');
  expect((await guide({ skill: 'release', file: '../../record.json' })).error).toContain('outside');
  expect((await guide({ plugin: '.repository', skill: 'relase' })).error).toContain('Did you mean release?');
});

test('an agent is told what to use in place of a tool that is absent, only where a text names it', async () => {
  const lead = { ...PANEL.lead, instructions: 'Find it with `search_chats`. Name panel.additionalMakers.' };
  const team = await createTeam({ roles: { ...ROLES, lead } });
  for (const [name, text] of Object.entries({ visit: 'Then:\nbrowser_open it.', plain: 'Use my_read_chat.' }))
    team.write(`../team/skills/${name}/SKILL.md`, `---\nname: ${name}\ndescription: A skill.\n---\n${text}`);
  const run = team.start();
  const root = await run.working('lead');
  expect(root.prompt.match(/This engine has no [^.]*/g)).toEqual([
    'This engine has no search_chats',
    'This engine has no additionalMakers',
  ]);
  await root.delegate('reviewer');
  const reviewer = await run.working('reviewer');
  expect(reviewer.prompt).not.toContain('This engine has no');
  const noteOf = async (skill) => (await reviewer.call('plugin_guide', { skill })).toolsNote;
  expect(await noteOf('visit')).toMatch(/^This engine has no browser_open\. You have no browser/);
  expect(await noteOf('plain')).toBeUndefined();
});
