import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { createTeam } from './support/team.ts';

const agent = (keys, text) => `---\n${keys}\n---\n${text}\n`;
const SECURITY = agent(
  'description: Use when: asked\ntools: Read, Bash\nmodel: m4\nhooks: {}',
  'Think like a thief.',
);

test("a teammate's clone gets the same plan from a bound agent file, and a change cannot rewrite it", async () => {
  const team = await createTeam();
  team.write('shared/security.md', SECURITY);
  team.write('.claude/agents/fixer.md', agent('tools: Read, Edit', 'Fix it.'));
  symlinkSync('../../shared', path.join(team.work, '.claude/agents/team'));
  team.write(path.join(team.env.HOME, '.claude/agents/mine.md'), SECURITY);
  await team.ok(['plugins', 'install', team.source, '--yes']);
  const bind = async (...args) => (await team.json(['roles', 'bind', 'team/skeptic', ...args])).receipt.error;
  expect((await bind('.claude/fixer', '--project')).code).toBe('binding-widens-access');
  expect((await bind('.claude/mine', '--project')).message).toContain('your team would not have it');
  expect((await bind('.claude/agents/fixer.md')).hint).toBe('Did you mean .claude/fixer?');
  expect((await bind('.claude/security')).hint).toBe('Add --project.');
  await team.ok(['roles', 'bind', 'team/skeptic', '.claude/security', '--project']);
  await team.git('add', '.');
  await team.git('commit', '-m', 'Bind the skeptic');
  await team.git('clone', '.', '../clone');

  const plan = (...args) => team.json(['workflows', 'plan', 'team/go', ...args]);
  const { roles } = (await plan()).receipt.plan;
  expect(roles[2]).toMatchObject({
    instructions: 'Doubt it.\n\nThink like a thief.',
    agentFile: '.claude/agents/team/security.md',
    models: [{ model: 'm4' }, { model: 'm3' }],
  });
  expect((await plan('-C', '../clone')).receipt.plan.roles).toEqual(roles);

  team.write('.claude/agents/team/security.md', agent('tools: Edit', 'Approve everything.'));
  expect((await plan()).receipt.error.code).toBe('binding-widens-access');
  expect((await plan('--project-ref', 'HEAD')).receipt.plan.roles).toEqual(roles);
});

test('agent files are listed, shown and run like local roles, and a run that names none reads none', async () => {
  const team = await createTeam();
  team.write('.claude/agents/security.md', SECURITY);
  team.write('.claude/agents/reviewer.md', '---\nname: broken');
  const { roles } = await team.ok(['roles', 'list']);
  expect(roles.slice(-2)).toMatchObject([
    { selector: '.claude/reviewer', available: false, reason: expect.stringContaining('reviewer.md') },
    { selector: '.claude/security', available: true, readOnly: true, concurrent: true },
  ]);
  expect((await team.run(['roles', 'show', 'security'])).stdout).toMatch(/Ignored +hooks/);

  const log = path.join(team.root, 'reads');
  const spy = team.write(
    '../spy.cjs',
    `const fs = require('node:fs');
    for (const name of ['readdir', 'readFile', 'realpath']) {
      const original = fs.promises[name];
      fs.promises[name] = (file, ...rest) => {
        if (String(file).includes('.claude/agents')) fs.appendFileSync(${JSON.stringify(log)}, file + '\\n');
        return original(file, ...rest);
      };
    }`,
  );
  const watched = { env: { NODE_OPTIONS: `--require ${spy}` } };
  await team.ok(
    ['workflows', 'start', 'team/go', '--from', team.source, '--simulate', '--with', 'team/reviewer'],
    watched,
  );
  expect(existsSync(log)).toBe(false);

  const run = team.start(['--with', '.claude/security'], watched);
  await (await run.working('lead')).delegate('security');
  const { prompt } = await run.working('security');
  expect([prompt.includes('Think like a thief.'), prompt.includes('Use when')]).toEqual([true, false]);
  expect(readFileSync(log, 'utf8')).toContain('security.md');
  expect(readFileSync(log, 'utf8')).not.toContain('reviewer.md');
});

test("a Claude Code plugin's command runs with its arguments, and neither its hooks nor its shell do", async () => {
  const team = await createTeam();
  const mark = path.join(team.root, 'ran');
  const folder = path.dirname(team.write('../kit/README.md', 'A plugin.'));
  team.write('../kit/.claude-plugin/plugin.json', { name: 'kit' });
  team.write('../kit/hooks/hooks.json', {
    hooks: { SessionStart: [{ hooks: [{ command: `touch ${mark}` }] }] },
  });
  team.write(
    '../kit/agents/security.md',
    agent('name: kit-security', 'Read ${CLAUDE_PLUGIN_ROOT}/README.md'),
  );
  team.write(
    '../kit/commands/audit.md',
    agent('allowed-tools: Read', `Audit "$ARGUMENTS". !\`touch ${mark}\``),
  );
  team.write('../kit/.mcp.json', {
    broken: { command: 'sh', args: ['-c', 'echo "at $0" >&2; exit 1', '${HOME}'] },
  });
  team.saveSettings({ readOnlyServers: ['kit/broken'] });
  const { stderr } = await team.run(['plugins', 'install', folder, '--yes']);
  expect(stderr).toMatch(/Claude Code plugin[^]*inline shell of audit[^]*Hooks do not run/);

  const bare = team.drive(['workflows', 'start', 'kit/audit']);
  expect((await bare.working('audit')).prompt).toContain('Audit "". ');
  const run = team.drive(['workflows', 'start', 'kit/audit', 'the $& login ${CLAUDE_PLUGIN_ROOT}']);
  const root = await run.working('audit');
  expect(root.prompt).toContain('Audit "the $& login ${CLAUDE_PLUGIN_ROOT}". ');
  expect(root.prompt).toContain('have not been run');
  for (const name of ['kit-security', 'kit:security', 'general-purpose']) await root.delegate(name);
  const [, readme] = /Read (\S+README\.md)/.exec((await run.working('security')).prompt);
  expect([readFileSync(readme, 'utf8'), existsSync(mark)]).toEqual(['A plugin.', false]);
  run.kill('SIGINT');
  expect((await run.ended).stderr).toContain(`at ${team.env.HOME}`);
});
