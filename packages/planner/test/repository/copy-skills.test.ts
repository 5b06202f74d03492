import { readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { emptyFolder } from '../../../../tools/testing/empty-folder.ts';
import { copySkills } from '../../src/repository/copy-skills.ts';
import { createRepository, link, SOURCES } from './support.ts';

const skill = (description) => `---\ndescription: ${description}\n---\nSteps.\n`;

async function copy({ open, warnings }, ...place) {
  const target = emptyFolder();
  const skills = await copySkills(await open(...place), target);
  const copied = readdirSync(target, { recursive: true }).filter((file) =>
    statSync(path.join(target, file)).isFile(),
  );
  const about = Object.fromEntries(skills.map(({ name, description }) => [name, description]));
  return { target, skills, about, copied: copied.sort(), warnings };
}

describe.each(SOURCES)('from a %s', (source) => {
  test("every client's folder is read, and a name is offered once", async () => {
    const repository = createRepository({
      '.agents/skills/a/SKILL.md': skill('Use when: always'),
      '.agents/skills/group/b/SKILL.md': '\ufeff---\r\ndescription: Saved on Windows\r\n---\r\n',
      '.claude/skills/a': link('../../.agents/skills/a'),
      '.claude/skills/c/SKILL.md': 'No frontmatter.\n\nMore.',
      '.codex/skills/d/SKILL.md': skill('Far'),
      'app/.codex/skills/d/SKILL.md': skill('Near'),
      '.gemini/skills/e/SKILL.md': skill('Deploys\ndisable-model-invocation: true'),
      '.opencode/skills': link('../tools'),
      'tools/f/SKILL.md': skill('Linked'),
      '.opencode/skill/g/SKILL.md': skill('Older folder'),
      'lib/.claude/skills/h/SKILL.md': skill('Of another folder'),
    });
    const { about, skills, warnings } = await copy(repository, source, { folder: 'app' });
    expect(about).toEqual({
      ...{ a: 'Use when: always', b: 'Saved on Windows', c: 'No frontmatter.', d: 'Near' },
      ...{ e: 'Deploys', f: 'Linked', g: 'Older folder' },
    });
    expect([skills.filter(({ onRequest }) => onRequest).map(({ name }) => name), warnings]).toEqual([
      ['e'],
      [],
    ]);
  });

  test('a broken skill or a link out is named, and hides nothing else', async () => {
    const repository = createRepository({
      '.agents/skills/broken/SKILL.md': '---\ndescription: Never closed',
      '.agents/skills/door': link('../../../outside'),
      '.agents/skills/stolen/SKILL.md': link('../../../../outside/SKILL.md'),
      '.agents/skills/whole/SKILL.md': skill('Works'),
      '.agents/skills/whole/big.txt': 'x'.repeat(2 ** 20 + 1),
      '.agents/skills/whole/key.md': link('../../../../outside/key.md'),
      '.agents/skills/whole/scripts/run.sh': 'echo ran',
      '.agents/skills/whole/shared.md': link('../../../docs.md'),
      'docs.md': 'Shared',
    });
    const { target, copied, warnings } = await copy(repository, source);
    expect(copied).toEqual(['whole/SKILL.md', 'whole/scripts/run.sh', 'whole/shared.md']);
    expect(readFileSync(path.join(target, 'whole/shared.md'), 'utf8')).toBe('Shared');
    expect(copied.map((file) => statSync(path.join(target, file)).mode & 0o100)).toEqual([0, 0o100, 0]);
    expect(warnings.join('\n')).toMatch(
      /^.*door: it leads out.*\n.*stolen: it leads out.*\n.*broken: .*never closed\.\n.*key.md: it leads out.*\n.*big.txt: .*1 MiB.*$/,
    );
  });
});

test('of the files that git ignores, only the Markdown of a skill is copied', async () => {
  const repository = createRepository({ '.gitignore': '.claude\nnode_modules\nnotes.md\n' });
  repository.write({
    '.claude/skills/mine/SKILL.md': skill('Personal'),
    '.claude/skills/mine/more.md': 'More',
    '.claude/skills/mine/.env': 'SECRET',
    '.claude/skills/mine/notes.md': link('../../../notes.md'),
    '.claude/skills/mine/node_modules/x/README.md': 'Not ours',
    'notes.md': 'SECRET',
  });
  const { copied, warnings } = await copy(repository);
  expect([copied, warnings]).toEqual([['mine/SKILL.md', 'mine/more.md'], []]);
});

test('a skill that is a clone keeps its scripts, but not what it or the project ignores', async () => {
  const repository = createRepository({ '.gitignore': '*.log\n' });
  const files = {
    'SKILL.md': skill('Cloned'),
    'bin/go.sh': '',
    '.gitignore': 'local.json\n',
    'local.json': '',
    'a.log': '',
  };
  for (const [name, text] of Object.entries(files)) repository.write({ [`.claude/skills/cl/${name}`]: text });
  repository.git('init', '.claude/skills/cl');
  expect((await copy(repository)).copied).toEqual(['cl/.gitignore', 'cl/SKILL.md', 'cl/bin/go.sh']);
});

test('the copies for each client count as one skill', async () => {
  const names = Array.from({ length: 70 }, (_, index) => `s${index}`);
  const paths = ['.agents', '.claude', '.codex'].flatMap((client) =>
    names.map((name) => `${client}/skills/${name}`),
  );
  const files = [...paths, '.gemini/skills/last'].map((folder) => [`${folder}/SKILL.md`, skill('One')]);
  const { skills, warnings } = await copy(createRepository(Object.fromEntries(files)));
  expect([skills.length, warnings]).toEqual([71, []]);
});
