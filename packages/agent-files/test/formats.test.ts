import { expect, test } from 'vitest';
import { readAgent, readIfAgent } from '../src/read-agent.ts';

const markdown = (frontmatter, body = 'Review it.') => `---\n${frontmatter}\n---\n${body}\n`;
const toml = (keys) => `name = "a"\n${keys}\ndeveloper_instructions = """\nReview\nit.\n"""\n`;
const read = (client, keys) => readAgent(client, client === '.codex' ? toml(keys) : markdown(keys), 'a');

test.each([
  ['.claude', 'name: a', false],
  ['.claude', 'tools: Read, Grep, Bash', false],
  ['.claude', 'tools: Read, Edit', true],
  ['.claude', 'tools: Read Write', true],
  ['.claude', 'tools: [Read, MultiEdit]', true],
  ['.claude', 'tools:\n  - Read\n  - NotebookEdit', true],
  ['.claude', 'tools:\n  Read: true\n  Edit: true', true],
  ['.claude', 'tools:\n  Read: true\n  Edit: false', false],
  ['.claude', 'tools: *', false],
  ['.claude', 'tools: TodoWrite, mcp__notes__Edit, Bash(echo Edit, Write)', false],
  ['.claude', 'tools: Read, Edit(docs/**)', false],
  ['.claude', 'tools: Edit(**)', true],
  ['.claude', 'tools: Edit\ndisallowedTools: Edit', false],
  ['.claude', 'tools: Edit, Write\ndisallowedTools: Write, Edit(.env)', false],
  ['.claude', 'tools: Edit, Write\ndisallowedTools: Write, Bash(rm:*)', true],
  ['.claude', 'tools: Edit, MultiEdit\ndisallowedTools: Edit', false],
  ['.claude', 'tools: Read, Grep (no Write or Edit access)', false],
  ['.claude', 'tools: All tools except Edit, Write', false],
  ['.claude', 'tools: Bash(echo $(date) Write x), Read', false],
  ['.claude', 'tools: Bash(echo $(date)), Write', true],
  ['.claude', 'disallowedTools: Bash', false],
  ['.claude', 'tools: Edit\npermissionMode: plan', false],
  ['.claude', 'permissionMode: acceptEdits', false],
  ['.claude', 'description: |\n  tools: Edit', false],
  ['.codex', '', false],
  ['.codex', 'sandbox_mode = "read-only"', false],
  ['.codex', 'sandbox_mode = "workspace-write"', true],
  ['.codex', 'sandbox_mode = "danger-full-access"', true],
  ['.gemini', 'tools: [read_file, run_shell_command]', false],
  ['.gemini', 'tools: ["*"]', false],
  ['.gemini', 'tools: [read_file, replace]', true],
  ['.gemini', 'tools:\n  - write_file', true],
  ['.github', 'description: a', false],
  ['.github', "tools: ['read', 'search', 'execute', 'notes/edit']", false],
  ['.github', "tools: ['codebase', 'edit/editFiles']", true],
  ['.github', 'tools: read, EDIT', true],
  ['.github', 'tools: [editFiles]', true],
  ['.opencode', 'mode: primary', false],
  ['.opencode', 'tools:\n  write: false\n  edit: false\n  bash: true', false],
  ['.opencode', 'tools:\n  write: true', true],
  ['.opencode', 'tools: { write: true, edit: false }', false],
  ['.opencode', 'tools: { write: false, edit: true }', true],
  ['.opencode', 'tools: { edit: true, "*": false }', false],
  ['.opencode', 'tools: [read, edit]', true],
  ['.opencode', 'tools:\n  edit: true\npermission:\n  edit: deny', false],
  ['.opencode', 'tools:\n  edit: true\npermission:\n  edit:\n    "*.env": deny', false],
  ['.opencode', 'permission:\n  edit:\n    "*": allow\n    "db/*": ask', false],
  ['.opencode', 'permission:\n  edit:\n    "*.env": deny\n    "*": allow', true],
  ['.opencode', 'permission:\n  edit: allow\n  bash:\n    "rm *": deny', true],
  ['.opencode', 'tools:\n  edit: true\npermissions:\n  edit:\n    "**/*": deny', false],
  ['.opencode', 'permission:\n  edit: allow', true],
  ['.opencode', 'permission:\n  edit: ask', false],
  ['.opencode', 'permission: allow', false],
  ['.opencode', 'permission:\n  "*": deny\n  edit: allow', true],
  ['.opencode', 'permission:\n  edit: allow\n  "*": deny', false],
  ['.opencode', 'permission:\n  edit:\n    "*": deny\n    "plans/*": allow', false],
  ['.opencode', 'permissions:\n  - { action: edit, resource: "*", effect: allow }', true],
  ['.opencode', 'permissions:\n  - { action: shell, resource: "*", effect: allow }', false],
])('%s with %j may write: %s', (client, keys, mayWrite) => {
  expect(read(client, keys).value.readOnly).toBe(!mayWrite);
});

test.each([
  ['.claude', 'model: inherit\neffort: high', []],
  ['.claude', 'model: Opus\neffort: high', [{ model: 'opus', effort: 'high' }]],
  ['.codex', 'model = "gpt-5.4"\nmodel_reasoning_effort = "low"', [{ model: 'gpt-5.4', effort: 'low' }]],
  ['.opencode', 'model: hub/Big-Model#max', [{ model: 'hub/Big-Model', effort: 'max' }]],
  ['.github', 'model: Claude Sonnet 4.5 (copilot)', [{ model: 'claude-sonnet-4.5' }]],
  ['.github', "model: ['GPT-5', 'Gemini 3 Pro (Preview)']", [{ model: 'gpt-5' }, { model: 'gemini-3-pro' }]],
])('%s with %j prefers its models', (client, keys, models) => {
  expect(read(client, keys).value.models).toEqual(models);
});

test('what has no effect is listed, and is not sent as text', () => {
  const keys =
    "name: 'QA: Security'\ndescription: Checks.\ntools: Read\npermissionMode: bypassPermissions\n" +
    'hooks:\n  Stop: [{ command: touch x }]\nmcpServers: [notes]';
  expect(read('.claude', keys).value).toEqual({
    title: 'QA: Security',
    description: 'Checks.',
    instructions: 'Review it.',
    readOnly: true,
    models: [],
    ignored: ['permissionMode', 'hooks', 'mcpServers', 'tools (apart from editing)'],
  });
  const server = readAgent('.codex', `${toml('')}[mcp_servers.x]\ncommand = "x"`, 'a');
  expect(server.value).toMatchObject({ instructions: 'Review\nit.', ignored: ['mcp_servers'] });
});

test.each([
  'Use when: a review is due',
  'Examples: <example>Context: a change\\nuser: "Look"</example>',
  '[Beta] Reviews: code',
  '"Strict" reviewer',
  '@team reviewer',
  'Reviews code. Example:\nContext: a change\nuser: "Look"\nassistant: "Yes"\ncommentary: it fits\n</example>\nuser: "Again"',
])('a description that strict YAML rejects loads whole: %j', (description) => {
  const keys = `name: a\ndescription: ${description}\ntools:\n  - Read\n  - Edit\nmodel: opus`;
  expect(read('.claude', keys).value).toMatchObject({
    description,
    readOnly: false,
    models: [{ model: 'opus' }],
  });
});

test.each(['.claude', '.codex', '.opencode', '.gemini', '.github'])(
  '%s reads CRLF as it reads LF',
  (client) => {
    const clean =
      client === '.codex' ? toml('') : markdown('description: Use: it\ntools: [edit]', 'Review\nit.');
    const expected = readAgent(client, clean, 'a');
    expect(expected.value.instructions).toBe('Review\nit.');
    expect(readAgent(client, `\r\n${clean.replaceAll('\n', '\r\n')}`, 'a')).toEqual(expected);
  },
);

test.each([
  ['.claude', '---\nname: a\nReview it.', 'never closed', undefined],
  ['.claude', markdown('name: a\ntools: [Read, Edit'), 'not valid YAML', 3],
  ['.claude', markdown('tools: Read\ntools: Edit'), 'has tools twice', 3],
  ['.opencode', markdown('name: a\npermission:\n\tedit: deny'), 'not valid YAML', 3],
  ['.claude', markdown(`description: ${'x'.repeat(70_000)}`), 'over the limit', undefined],
  ['.claude', markdown(`name: a\ntools: ${'['.repeat(10_000)}`), 'nests over', 3],
  ['.claude', markdown(`name: a\ntools:\n  ${'- '.repeat(10_000)}`), 'nests over', 3],
  ['.claude', markdown('description: Use when: x\n disallowedTools: Edit\ntools: Edit'), 'not valid YAML', 2],
  ['.claude', 'Notes.', 'no frontmatter', undefined],
  ['.opencode', markdown('disable: true'), 'switched off', undefined],
  ['.gemini', markdown('kind: remote'), 'another server', undefined],
  ['.codex', 'name = "a"\nmodel = gpt', 'Invalid TOML', 2],
  ['.codex', 'name = "a"', 'no developer_instructions', undefined],
])('a broken file of %s is refused with its cause (%#)', (client, text, cause, line) => {
  const [found] = readAgent(client, text, 'a').diagnostics;
  expect([found.message, found.line]).toEqual([expect.stringContaining(cause), line]);
});

test.each([
  ['roles/a.md', markdown('name: a\ndescription: b'), true],
  ['roles/a.md', markdown('tools: Edit'), false],
  ['roles/a.md', markdown('tools: [write_file]'), false],
  ['roles/a.md', markdown('permission:\n  edit: allow'), false],
  ['roles/a.agent.md', markdown('tools: [edit/editFiles]'), false],
  ['roles/a.md', markdown('mode: agent\ntools: [editFiles]'), false],
  ['.gemini/agents/a.md', markdown('temperature: 0'), true],
  ['roles/a.toml', toml('sandbox_mode = "read-only"'), true],
  ['roles/a.md', markdown('title: Our style'), undefined],
  ['roles/a.md', '---\nBe brief.', undefined],
  ['roles/a.toml', 'Be brief.', undefined],
])('%s is told from plain text by its place or its keys (%#)', (file, text, readOnly) => {
  const agent = readIfAgent(text, file);
  expect(agent && agent.value.readOnly).toBe(readOnly);
});
