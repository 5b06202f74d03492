import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { folderWith, link } from '../../../../tools/testing/folder-with.ts';
import { loadAgentFiles, loadSettings, resolveHome } from '../../src/index.ts';

const agent = (text, keys = 'name: a') => `---\n${keys}\n---\n${text}\n`;

/** A home folder with the repository `work` in it. */
function machineWith(files) {
  const root = folderWith(files);
  mkdirSync(path.join(root, 'work/.git'), { recursive: true });
  vi.stubEnv('HOME', root);
  for (const name of ['CLAUDE_CONFIG_DIR', 'CODEX_HOME', 'XDG_CONFIG_HOME']) vi.stubEnv(name, undefined);
  const home = resolveHome({ FARERO_HOME: path.join(root, 'farero') });
  const load = async (selectors, cwd = 'work') => {
    const { project, user } = await loadAgentFiles(home, path.join(root, cwd), { selectors });
    return { project: textsOf(project), user: textsOf(user) };
  };
  return { root, home, load };
}
const textsOf = (roles) =>
  Object.fromEntries(
    Object.entries(roles).map(([name, role]) => [name, role.agentFile.problem?.message ?? role.instructions]),
  );

test("each client's files are found by their names, in the project and in the person's home", async () => {
  const { load } = machineWith({
    'work/.claude/agents/deep/er/a.md': agent('claude', 'name: Another Name'),
    'work/.claude/agents/README.md': 'Notes.',
    'work/.claude/agents/._a.md': Buffer.from([0, 5, 22, 7]),
    'work/.codex/agents/a.toml': '\uFEFFdeveloper_instructions = "codex"\r\n',
    'work/.opencode/agent/a.md': 'opencode',
    'work/.opencode/agents/b.md': `\uFEFF${agent('plural').replaceAll('\n', '\r\n')}`,
    'work/.gemini/agents/a.md': agent('gemini'),
    'work/.github/agents/a.agent.md': 'copilot',
    'work/app/.claude/agents/a.md': agent('nearer'),
    'dotfiles/agents/a.md': agent('mine'),
    '.claude/agents/linked': link('../../dotfiles/agents'),
    '.config/opencode/agents/c.md': 'my opencode',
    '.copilot/agents/c.agent.md': 'my copilot',
  });
  expect(await load()).toEqual({
    project: {
      '.claude/a': 'claude',
      '.codex/a': 'codex',
      '.opencode/a': 'opencode',
      '.opencode/b': 'plural',
      '.gemini/a': 'gemini',
      '.github/a': 'copilot',
    },
    user: { '.claude/a': 'mine', '.opencode/c': 'my opencode', '.github/c': 'my copilot' },
  });
  expect((await load(['.claude/a'], 'work/app')).project).toEqual({ '.claude/a': 'nearer' });
  expect((await load(['.claude/a'], '.')).project).toEqual({});
});

test('two files of one name are refused unless they say the same, and a broken file hides no other', async () => {
  const { load } = machineWith({
    'work/.claude/agents/a/twin.md': agent('one'),
    'work/.claude/agents/b/twin.md': agent('one', 'name: a\ntools: Edit'),
    'work/.claude/agents/copy.md': agent('same'),
    'work/.claude/agents/old/copy.md': link('../copy.md'),
    'work/.claude/agents/old/loop': link('..'),
    'work/.claude/agents/wide.md': Buffer.from(`\uFEFF${agent('wide')}`, 'utf16le'),
    'work/.claude/agents/open.md': '---\nname: a',
  });
  expect((await load()).project).toEqual({
    '.claude/twin': '.claude/agents/a/twin.md and .claude/agents/b/twin.md have the same name.',
    '.claude/copy': 'same',
    '.claude/wide': expect.stringContaining('wide.md: The file is not UTF-8'),
    '.claude/open': '.claude/agents/open.md: The frontmatter is never closed.',
  });
});

test("a project's link is refused if it leaves the repository, or leads to another kind of file", async () => {
  const { load } = machineWith({
    'private/secret.md': 'SECRET',
    'work/.env': 'SECRET',
    'work/.git/notes.md': 'SECRET',
    'work/docs/inside.md': 'inside',
    'work/.opencode/agents/out.md': link('../../../private/secret.md'),
    'work/.opencode/agents/git.md': link('../../.git/notes.md'),
    'work/.opencode/agents/env.md': link('../../.env'),
    'work/.opencode/agents/in.md': link('../../docs/inside.md'),
    'work/.github/agents': link('../../private'),
  });
  const outside = expect.stringContaining("is not among the repository's own files");
  expect((await load()).project).toEqual({
    '.opencode/out': outside,
    '.opencode/git': outside,
    '.opencode/env': expect.stringContaining('another kind of file'),
    '.opencode/in': 'inside',
    '.github/agents': outside,
  });
  expect((await load(['.github/secret'])).project).toEqual({ '.github/secret': outside });
});

test('an agent file as instructionsFile gives its text and its access, unless the settings say otherwise', async () => {
  const role = (instructionsFile, more) => ({ instructionsFile, ...more });
  const { root, home } = machineWith({
    'work/reviewer.md': agent('Review it.', 'name: a\ndescription: Reviews.\ntools: Read'),
    'work/broken.md': '---\nname: a',
    'work/farero.json': {
      roles: { a: role('reviewer.md'), b: role('reviewer.md', { readOnly: false }), c: role('broken.md') },
    },
  });
  const { a, b, c } = (await loadSettings(home, path.join(root, 'work'))).project.roles;
  expect(a).toMatchObject({
    instructions: 'Review it.',
    description: 'Reviews.',
    readOnly: true,
    concurrent: true,
  });
  expect(b).toMatchObject({ instructions: 'Review it.', readOnly: false, concurrent: undefined });
  expect(c.agentFile.problem.message).toContain('never closed');
});
