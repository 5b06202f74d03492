import path from 'node:path';
import { expect, test } from 'vitest';
import { folderWith, link } from '../../../tools/testing/folder-with.ts';
import { packPackage, validatePackage } from '../src/index.ts';

const MANIFEST = '.claude-plugin/plugin.json';
const markdown = (frontmatter, body = 'Do it.') => `---\n${frontmatter}\n---\n${body}\n`;

const pluginFolder = (files, manifest) => folderWith({ [MANIFEST]: { name: 'kit', ...manifest }, ...files });
const statuses = ({ components }, kind) =>
  Object.fromEntries(components.flatMap((one) => (one.kind === kind ? [[one.name, one.status]] : [])));
const read = (files, manifest) => validatePackage(pluginFolder(files, manifest));
const accessOf = ({ package: { roles } }) =>
  Object.fromEntries(
    Object.entries(roles).map(([name, { readOnly }]) => [name, readOnly ? 'reads' : 'writes']),
  );

test('agents are roles, and each command is a template with all of them as members', async () => {
  const report = await read({
    'agents/review.md': markdown('name: kit-review\ndescription: Use when: asked\nmodel: opus'),
    'agents/more/fixer.md': `\uFEFF${markdown('tools: Edit').replaceAll('\n', '\r\n')}`,
    'agents/README.md': 'Notes.',
    'commands/review.md': markdown('argument-hint: [a] [b]\nallowed-tools: Bash(git diff: *), Read'),
    'commands/git/push.md': 'Push $ARGUMENTS.',
    'commands/fix.md': markdown('allowed-tools: ["Read", "Edit"]'),
    'commands/careful.md': markdown('disallowed-tools: Edit(db/**)'),
    'commands/look.md': markdown('disallowed-tools: Edit Write'),
  });
  expect(report.diagnostics).toEqual([]);
  expect(accessOf(report)).toEqual({
    careful: 'reads',
    fix: 'writes',
    'git-push': 'writes',
    look: 'reads',
    'review-command': 'reads',
    fixer: 'writes',
    review: 'reads',
    'general-purpose': 'reads',
  });
  const { workflows, roles } = report.package;
  expect(workflows.review.roles).toEqual(['review-command', 'fixer', 'review', 'general-purpose']);
  expect(roles.review).toMatchObject({ title: 'kit-review', concurrent: true, models: [{ model: 'opus' }] });
  expect(roles['git-push'].instructions).toBe('Push $ARGUMENTS.');
});

test('the manifest can name other places, and describe commands itself', async () => {
  const report = await read(
    {
      'agents/unused.md': 'No.',
      'team/a.md': 'Yes.',
      'go.md': markdown('allowed-tools: Edit'),
      'x/s/SKILL.md': 'Hi.',
    },
    {
      name: 'My_Kit',
      agents: ['./team/a.md', '../outside.md'],
      skills: './x/',
      commands: { go: { source: './go.md', allowedTools: ['Read'] }, say: { content: 'Say it.' } },
    },
  );
  expect(accessOf(report)).toEqual({ go: 'reads', say: 'writes', a: 'reads', 'general-purpose': 'reads' });
  expect(report.package).toMatchObject({
    name: 'my-kit',
    skills: { s: { folder: 'x/s', description: 'Hi.' } },
  });
  expect(report.diagnostics).toMatchObject([{ code: 'missing-file', file: MANIFEST }]);
});

test('what will not run is listed, and a broken part hides no other', async () => {
  const report = await read({
    'hooks/hooks.json': {},
    '.lsp.json': {},
    'agents/good.md': markdown('hooks:\n  Stop: []'),
    'agents/bad.md': '---\nname: bad',
    'agents/out.md': link('/etc/hostname'),
    'agents/z/good.md': markdown('tools: Edit'),
    'commands/go.md': 'Status: !`git status`',
    'skills/loose/SKILL.md': markdown('name: Another Name\ndescription: Use when: asked'),
  });
  expect(Object.keys(statuses(report, 'feature'))).toEqual([
    'hooks of good',
    'inline shell of go',
    'hooks',
    'lspServers',
  ]);
  expect(report.components.filter(({ status }) => status === 'skipped').map(({ name }) => name)).toEqual([
    'bad',
    'agents/z/good.md',
    'out',
  ]);
  expect(accessOf(report)).toEqual({ go: 'writes', good: 'reads', 'general-purpose': 'reads' });
  expect(report.package.skills.loose.description).toBe('Use when: asked');
});

test('MCP servers are respelt in the portable format, and held to its rules', async () => {
  const report = await read(
    {
      'bin/serve': '',
      '.mcp.json': {
        local: {
          command: '${CLAUDE_PLUGIN_ROOT}/bin/serve',
          args: ['${CLAUDE_PLUGIN_DATA}/db', '${user_config.size}'],
        },
        plain: { type: 'http', url: 'http://notes.example/mcp' },
        project: { command: 'serve', args: ['${CLAUDE_PROJECT_DIR}'] },
      },
    },
    {
      userConfig: { size: { default: 5 }, token: { sensitive: true } },
      mcpServers: {
        far: { type: 'http', url: 'https://notes.example/mcp', headers: { Key: '${user_config.token}' } },
      },
    },
  );
  expect(report.package.mcpServers).toEqual({
    local: {
      type: 'stdio',
      usesDefaults: true,
      command: './bin/serve',
      args: ['${PLUGIN_DATA}/db', '${size:-5}'],
      env: { CLAUDE_PLUGIN_ROOT: '${PLUGIN_ROOT}', CLAUDE_PLUGIN_DATA: '${PLUGIN_DATA}' },
    },
    far: {
      type: 'streamable-http',
      url: 'https://notes.example/mcp',
      headers: { Key: '${token}' },
      usesDefaults: true,
    },
  });
  expect(statuses(report, 'mcpServer')).toMatchObject({ plain: 'skipped', project: 'unavailable' });
});

test("a portable manifest wins, even a broken one, and another client's plugin.json does not", async () => {
  const portable = {
    $schema: 'https://agent-plugins.org/schemas/1.0.0/plugin.schema.json',
    name: 'portable',
  };
  expect((await read({ 'plugin.json': portable })).name).toBe('portable');
  expect((await read({ 'plugin.json': { ...portable, name: 5 } })).package).toBeUndefined();
  expect((await read({ 'plugin.json': { name: 'other' } })).name).toBe('kit');
  for (const name of ['', '../kit', 'k\u00EFt'])
    expect((await read({}, { name })).diagnostics).toMatchObject([
      { severity: 'error', code: 'invalid-name' },
    ]);
});

test('a plugin packs into an archive with the same digest', async () => {
  const folder = pluginFolder({ 'commands/go.md': 'Go.' });
  const { path: archive } = await packPackage(folder, path.join(folderWith({}), 'kit.tgz'), async () => {});
  expect(await validatePackage(archive)).toEqual(await validatePackage(folder));
});

test('a slip in allowed-tools never makes a writer', async () => {
  const report = await read({
    'commands/empty.md': markdown('allowed-tools:'),
    'commands/indented.md': markdown('description: Use when: x\n allowed-tools: Read'),
    'commands/tight.md': markdown('argument-hint: [a] [b]\nallowed-tools:Read'),
  });
  expect(accessOf(report)).toEqual({ empty: 'reads', 'general-purpose': 'reads' });
  expect(statuses(report, 'workflow')).toEqual({ empty: 'available', indented: 'skipped', tight: 'skipped' });
});

test('a marketplace is refused as one', async () => {
  const folder = folderWith({ '.claude-plugin/marketplace.json': {} });
  expect((await validatePackage(folder)).diagnostics[0].fix).toContain('marketplace');
});

test("a server's address and command may be variables", async () => {
  const urls = ['${BASE:-https://notes.example}/mcp', 'http://127.0.0.1:${PORT}/mcp', '${MCP_URL}'];
  const remote = Object.fromEntries(urls.map((url, index) => [`s${index}`, { url }]));
  const more = { bad: { url: '${BASE:-http://notes.example}' }, local: { command: '${NODE_BIN:-node}' } };
  const report = await read({ '.mcp.json': { ...remote, ...more } });
  expect(Object.values(report.package.mcpServers).map(({ url, command }) => url ?? command)).toEqual([
    ...urls,
    'node',
  ]);
  expect(report.diagnostics).toMatchObject([{ message: expect.stringMatching(/^bad: Plain HTTP/) }]);
});
